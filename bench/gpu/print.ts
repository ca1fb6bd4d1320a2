import type { Profile } from "./measure/profile.ts";
import { hasFailed, shareOfBandwidth, type Figures, type Report, type ShapeReport } from "./report.ts";
import { DISTINCT_ROWS } from "./shapes.ts";

export function describeAdapter({ adapter, cpu }: Report): string {
  const warning = adapter?.software ? "\nThis is a SOFTWARE adapter: its times say nothing of a GPU." : "";
  return `Adapter: ${adapter?.name ?? "none"}${warning}\nCPU: ${cpu}`;
}

export function describeBandwidth({ bandwidth }: Report): string {
  if (!bandwidth) return "Memory bandwidth: unknown";
  const source = bandwidth.source === "given" ? "given by --bandwidth" : "measured by a streaming read";
  return `Memory bandwidth: ${digits(bandwidth.bytesPerSecond / 1e9)} GB/s, ${source}`;
}

export function describeChecks({ checks: { state, results } }: Report): string {
  if (state === "skipped") return "Kernel checks: skipped by --no-checks";
  const failed = results.filter(({ error }) => error !== undefined).length;
  const variants = [...new Set(results.map(({ variant }) => variant))].join(", ");
  const rest = state === "unfinished" ? ", and the rest did NOT run" : "";
  return `Kernel checks (${variants}): ${results.length - failed} passed, ${failed} failed${rest}`;
}

export function describeFigures({ name, ms, tokensPerSecond, bandwidthShare, samplesMs }: Figures): string {
  const spread = `${samplesMs.length} samples, ${digits(Math.min(...samplesMs))} to ${digits(Math.max(...samplesMs))}`;
  return `  ${name}: ${digits(ms)} ms (${spread}), ${digits(tokensPerSecond)} tok/s, ${percent(bandwidthShare)} of bandwidth`;
}

export function describeProfile(report: Report, { hostMs, kernels }: Profile): string {
  const rows = kernels.map(({ name, dispatches, ms, bytes, multiplyAdds }) => [
    `    ${name}`,
    String(dispatches),
    digits(ms),
    percent(bytes ? shareOfBandwidth(report, bytes, ms) : undefined),
    digits(multiplyAdds ? (2 * multiplyAdds) / ms / 1e6 : undefined),
  ]);
  return table([
    ["    kernel", "dispatches", "ms", "bandwidth", "GFLOP/s"],
    ...rows,
    ["    (host)", "", digits(hostMs)],
  ]);
}

export function describeOmission({ what, cause, message }: Report["leftOut"][number]): string {
  return `${cause === "failure" ? "FAILED" : `Left out (${cause})`}: ${what}: ${message}`;
}

/** Stands alone, for when only the end of the output is kept. */
export function summarize(report: Report): string {
  const verdict = hasFailed(report) ? "FAILED" : report.leftOut.length > 0 ? "Finished in part" : "Finished";
  return [
    "\n== Summary",
    describeAdapter(report),
    describeBandwidth(report),
    describeChecks(report),
    ...report.shapes.flatMap(compareSides),
    "",
    ...report.leftOut.map(describeOmission),
    `${verdict} after ${digits(report.seconds)} s. The results are in ${report.options.json}.`,
  ].join("\n");
}

function compareSides({ name, model, sides }: ShapeReport): string[] {
  const [ours = {}, theirs = {}] = [sides.galerne?.workloads, sides["llama.cpp"]?.workloads];
  const rows = Object.keys({ ...ours, ...theirs }).map((workload) => {
    const [our, their] = [ours[workload], theirs[workload]];
    return [
      workload,
      digits(our?.tokensPerSecond),
      digits(their?.tokensPerSecond),
      digits(our && their && their.ms / our.ms),
      percent(our?.bandwidthShare),
      percent(their?.bandwidthShare),
      digits(our?.profile?.hostMs),
      our && their && !our.isLong ? `${agreements(our, their)}/${our.steps}` : "-",
    ];
  });
  if (rows.length === 0) return [];
  const header = [
    ["", "Galerne", "llama.cpp", "", "Galerne", "llama.cpp", "Galerne", "same"],
    ["", "tok/s", "tok/s", "ratio", "bandwidth", "bandwidth", "host ms", "token"],
  ];
  const devices = Object.entries(sides).map(([side, { device }]) => `${side} ran on ${device}`);
  return [`\n${name}: ${model}`, ...devices, table([...header, ...rows])];
}

/** The head's rows repeat, so tokens that are a whole number of periods apart tie. */
function agreements(our: Figures, their: Figures): number {
  return our.predicted.filter((token, step) => (token - their.predicted[step]!) % DISTINCT_ROWS === 0).length;
}

function digits(value: number | undefined): string {
  return value === undefined ? "-" : value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

function percent(share: number | undefined): string {
  return share === undefined ? "-" : `${(100 * share).toFixed(1)}%`;
}

/** The first column is aligned left and the others right. */
function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => (column ? cell.padStart(width(column)) : cell.padEnd(width(0)));
  return rows.map((row) => row.map(pad).join("  ")).join("\n");
}
