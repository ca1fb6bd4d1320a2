// The entry point of a child process that runs one job. See isolated.ts.
import { bandwidth, describeAdapter } from "./jobs/adapter.ts";
import { checks } from "./jobs/checks.ts";
import { galerne } from "./jobs/galerne.ts";
import { llamaCpp } from "./jobs/llama-cpp.ts";
import { shortfallOf, type Shortfall } from "./shortfall.ts";

const JOBS = { adapter: describeAdapter, bandwidth, checks, galerne, "llama.cpp": llamaCpp };

export type Jobs = typeof JOBS;
export type WorkerMessage = { value: unknown } | { shortfall: Shortfall } | { done: true };

function send(message: WorkerMessage): Promise<unknown> {
  return new Promise((resolve) => process.send!(message, resolve));
}

// A parent that was killed must not leave the GPU busy.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

const [name, input] = JSON.parse(process.argv[2]!) as [keyof Jobs, never];
try {
  for await (const value of JOBS[name](input)) await send({ value });
  await send({ done: true });
} catch (error) {
  await send({ shortfall: shortfallOf(error) });
}
