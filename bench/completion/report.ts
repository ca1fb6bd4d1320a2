import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import type { Ratio } from "./statistics.ts";

export interface Report {
  markdown: string;
  /** By arm. */
  samples: Record<string, unknown[]>;
}

/** All of `options` is saved with the samples. */
export function print<Options extends { device: string; json?: string }>(report: Report, options: Options): void {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
  console.log(`${report.markdown}\n\nDevice: ${options.device}, with ${machine}.`);
  if (options.json) writeFileSync(options.json, JSON.stringify({ options, machine, samples: report.samples }, null, 1));
}

/** The first row is the header. */
export function table(rows: string[][]): string {
  const rule = rows[0]!.map((_, column) => (column === 0 ? "---" : "--:"));
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

export function fixed(value: number, digits: number, unit: string = ""): string {
  return Number.isNaN(value) ? "-" : value.toFixed(digits) + unit;
}

export function percent(share: number): string {
  return fixed(100 * share, 1, "%");
}

export function interval({ value, low, high }: Ratio): string {
  return Number.isNaN(value) ? "-" : `${fixed(value, 2, "x")} (${fixed(low, 2)} to ${fixed(high, 2)})`;
}

/** Runs `task` on one item after the other, and tells standard error how far it is. */
export async function withProgress<T, R>(name: string, items: T[], task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    if (results.length % Math.ceil(items.length / 10) === 0)
      console.error(`${name}: ${results.length}/${items.length}`);
    results.push(await task(item));
  }
  return results;
}
