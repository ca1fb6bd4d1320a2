import type { SourceFile } from "../files/source-file.ts";
import { range } from "../text/lines.ts";
import type { Candidate } from "./candidate.ts";

/** Windows start and end at multiples of this, so that they stay put while `line` moves a little. */
const STEP = 4;

/** At least `above` lines before `line` and `below` after it. */
export function windowAround(file: SourceFile, line: number, above: number, below: number): Candidate {
  const start = Math.floor(line / STEP) * STEP;
  return { file, lines: range(Math.max(0, start - above), Math.min(file.lines.length - 1, start + STEP - 1 + below)) };
}
