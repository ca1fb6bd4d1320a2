import { range } from "../text/lines.ts";
import type { Candidate, Scene } from "./candidate.ts";
import { outermost } from "./signatures.ts";

const MOST_TABS = 3;
const LINES_PER_TAB = 12;

/** What the other open files define, or else how they begin. Files in the cursor's language come first. */
export function* tabs({ document, library }: Scene): Generator<Candidate> {
  const others = library.tabs().filter((tab) => tab !== document);
  others.sort((a, b) => Number(b.family === document.family) - Number(a.family === document.family));
  for (const file of others.slice(0, MOST_TABS)) {
    const defined = outermost(file.outline()).map(({ line }) => line);
    const lines = defined.length > 0 ? defined : range(0, Math.min(file.lines.length, LINES_PER_TAB) - 1);
    yield { file, lines: lines.slice(0, LINES_PER_TAB) };
  }
}
