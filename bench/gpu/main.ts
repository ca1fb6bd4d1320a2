// The GPU benchmark's command. See docs/gpu-benchmark.md.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, constants, cpus } from "node:os";
import { join } from "node:path";
import { Journal } from "./journal.ts";
import { parseOptions } from "./options.ts";
import { summarize } from "./print.ts";
import { hasFailed, type Report } from "./report.ts";
import { runBenchmark } from "./run.ts";
import { shortfallOf } from "./shortfall.ts";

async function main(): Promise<boolean> {
  const options = parseOptions();
  // A path that cannot be written should fail now, and an earlier run's results must not pass for this one's.
  writeFileSync(options.json, "{}");
  const folder = mkdtempSync(join(options.scratch, "galerne-gpu-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }

  const report: Report = {
    started: new Date().toISOString(),
    options,
    cpu: `${cpus()[0]?.model}, ${availableParallelism()} threads`,
    checks: { state: options.checks ? "unfinished" : "skipped", results: [] },
    shapes: [],
    leftOut: [],
  };
  const journal = new Journal(report);
  await runBenchmark(journal, folder, performance.timeOrigin + 1000 * options.seconds);
  report.seconds = performance.now() / 1000;
  journal.note(summarize(report));
  return !hasFailed(report);
}

const passed = await main().catch((error) => console.error(`error: ${shortfallOf(error).message}`));
// A worker that hangs in a driver would keep this process alive, so it exits as soon as its output is written.
process.stdout.write("", () => process.exit(passed ? 0 : 1));
