import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Context } from "../../extension/context/context.ts";
import { readLines } from "../../extension/context/files/disk.ts";
import { languageOf } from "../../extension/context/syntax/languages.ts";
import { filledLines, indentOf } from "../../extension/context/text/lines.ts";
import { walk } from "../../extension/workspace/walk.ts";

const SAMPLES = 40;
const LONG_LINES = 10_000;
const KEYSTROKES = 24;
/** Any prime will do, to spread the cursor over a file in the same way on every run. */
const STRIDE = 7919;

export interface Sample {
  path: string;
  lines: string[];
}

/** Source files spread over the roots, after one that repeats the longest of them up to 10,000 lines. */
export async function sampleFiles(roots: string[]): Promise<Sample[]> {
  const walked = await Promise.all(roots.map((root) => Array.fromAsync(walk(root))));
  const paths = walked.flat().filter((path) => languageOf(path));
  const samples = paths
    .filter((_, index) => index % Math.ceil(paths.length / SAMPLES / 2) === 0)
    .flatMap((path) => {
      const read = readLines(path);
      return typeof read === "string" || read.lines.length < 50 ? [] : [{ path, lines: read.lines }];
    });
  const longest = samples.toSorted((a, b) => b.lines.length - a.lines.length)[0];
  if (!longest) throw new Error("These folders hold no source file of 50 lines or more.");
  const copies = Array.from({ length: Math.ceil(LONG_LINES / longest.lines.length) }, () => longest.lines);
  return [{ path: `${longest.path}.long${extname(longest.path)}`, lines: copies.flat() }, ...samples];
}

export class Timings {
  private readonly times = new Map<string, number[]>();

  async measure(name: string, call: () => unknown): Promise<void> {
    const start = performance.now();
    await call();
    this.times.set(name, [...(this.times.get(name) ?? []), performance.now() - start]);
  }

  rows(phase: string): Record<string, Record<string, number>> {
    const rows = [...this.times].sort().map(([name, times]) => {
      const at = (share: number): number =>
        Number(times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))]!.toFixed(2));
      return [
        `${name}, ${phase}`,
        { count: times.length, "p50 ms": at(0.5), "p95 ms": at(0.95), "max ms": at(1) },
      ] as const;
    });
    return Object.fromEntries(rows);
  }
}

/** Goes from file to file, and in each types a copy of one line below that line. */
export class Typist {
  private visits = 0;

  constructor(
    private readonly context: Context,
    private readonly samples: Sample[],
  ) {}

  async visit(timings: Timings, pauseMs: number): Promise<void> {
    const { context } = this;
    const isLong = ++this.visits % 4 === 0;
    const { path, lines } = this.samples[isLong ? 0 : 1 + (this.visits % (this.samples.length - 1))]!;
    const above = filledLines(lines, (this.visits * STRIDE) % lines.length, -1, 1)[0] ?? 0;
    const [line, text, size] = [above + 1, lines[above]!, isLong ? " (10,000 lines)" : ""];
    const ask = (line: number): Promise<unknown> =>
      context.snippets({ path, line, column: 0, shown: { first: line - 100, last: line + 25 }, tokens: 750 });
    const insert = (line: number, column: number, text: string): void =>
      context.edit(path, [{ start: { line, column }, end: { line, column }, text }]);

    context.open(path, lines.join("\n"));
    await timings.measure(`first snippets after opening${size}`, () => ask(0));
    insert(above, text.length, "\n");
    await timings.measure(`snippets${size}`, () => ask(line));
    for (let column = 0; column < Math.min(text.length, indentOf(text) + KEYSTROKES); column++) {
      await timings.measure(`edit${size}`, () => insert(line, column, text[column]!));
      await timings.measure(`surroundings${size}`, () => context.surroundings({ path, line, column: column + 1 }));
    }
    context.close(path);
    await setTimeout(pauseMs);
  }
}
