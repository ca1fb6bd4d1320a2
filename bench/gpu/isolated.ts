import { fork } from "node:child_process";
import { on, once } from "node:events";
import { signalAt, type Deadline } from "./deadline.ts";
import { ShortfallError } from "./shortfall.ts";
import type { Jobs, WorkerMessage } from "./worker.ts";

type Yielded<Name extends keyof Jobs> = ReturnType<Jobs[Name]> extends AsyncGenerator<infer Value> ? Value : never;

/** How long a killed process gets to release the GPU's memory. One that hangs in the driver never does. */
const EXIT_MS = 3000;

/**
 * Runs a job in a process of its own and yields its results as they come. A crash or a hang in a driver then loses
 * only the rest of that job, and neither engine shares the GPU with the other.
 */
export async function* isolated<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  deadline: Deadline,
): AsyncGenerator<Yielded<Name>> {
  const signal = signalAt(deadline);
  signal.throwIfAborted();
  const child = fork(new URL("worker.js", import.meta.url), [JSON.stringify([name, input])]);
  try {
    for await (const [message] of on(child, "message", { signal, close: ["close"] }) as AsyncIterable<
      [WorkerMessage]
    >) {
      if ("done" in message) return;
      if ("shortfall" in message) throw new ShortfallError(message.shortfall);
      yield message.value as Yielded<Name>;
    }
    throw new Error(`its process ended with ${child.signalCode ?? `status ${child.exitCode}`}`);
  } finally {
    if (child.kill("SIGKILL")) await once(child, "exit", { signal: AbortSignal.timeout(EXIT_MS) }).catch(() => {});
  }
}
