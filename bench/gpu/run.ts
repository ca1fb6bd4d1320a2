import { firstShare, type Deadline } from "./deadline.ts";
import { isolated } from "./isolated.ts";
import type { AdapterFacts } from "./jobs/adapter.ts";
import type { Journal } from "./journal.ts";
import { describeAdapter, describeBandwidth, describeChecks } from "./print.ts";
import { runShape } from "./run-shape.ts";
import { ShortfallError } from "./shortfall.ts";

/** The whole benchmark. A part that fails or overruns its share of the time is recorded, and the next one starts. */
export async function runBenchmark(journal: Journal, folder: string, deadline: Deadline): Promise<void> {
  const { options } = journal.report;
  const adapter = await findAdapter(journal, deadline).catch((error) => journal.leaveOut("everything", error));
  if (!adapter) return;

  if (options.checks) {
    await checkKernels(journal, firstShare(deadline, 2)).catch((error) => journal.leaveOut("kernel checks", error));
  }
  journal.note(describeChecks(journal.report));

  await findBandwidth(journal, adapter, firstShare(deadline, 4)).catch((error) => journal.leaveOut("bandwidth", error));
  journal.note(describeBandwidth(journal.report));

  for (const [index, name] of options.shapes.entries()) {
    await runShape(journal, name, folder, firstShare(deadline, options.shapes.length - index));
  }
}

async function findAdapter(journal: Journal, deadline: Deadline): Promise<AdapterFacts> {
  const [adapter] = (await Array.fromAsync(isolated("adapter", undefined, deadline))) as [AdapterFacts];
  journal.report.adapter = adapter;
  journal.note(describeAdapter(journal.report));
  // llama.cpp passes over a software device unless it is named.
  if (adapter.software) process.env.GGML_VK_VISIBLE_DEVICES ??= "0";
  if (!adapter.features.includes("timestamp-query")) {
    journal.leaveOut("kernel times", new ShortfallError({ cause: "adapter", message: "it has no timestamp queries" }));
  }
  return adapter;
}

async function checkKernels(journal: Journal, deadline: Deadline): Promise<void> {
  const { checks } = journal.report;
  for await (const result of isolated("checks", undefined, deadline)) {
    const { variant, name, error } = result;
    checks.results.push(result);
    journal.note(error === undefined ? `  ok      ${variant}: ${name}` : `  FAILED  ${variant}: ${name}: ${error}`);
  }
  checks.state = "finished";
}

async function findBandwidth({ report }: Journal, { software }: AdapterFacts, deadline: Deadline): Promise<void> {
  if (report.options.bandwidth !== undefined) {
    report.bandwidth = { bytesPerSecond: report.options.bandwidth * 1e9, source: "given" };
    return;
  }
  for await (const bytesPerSecond of isolated("bandwidth", { software, deadline: firstShare(deadline, 2) }, deadline)) {
    report.bandwidth = { bytesPerSecond, source: "measured" };
  }
}
