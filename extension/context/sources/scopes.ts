import { isDefinition } from "../syntax/outline.ts";
import { headerFrom, headerStart } from "../text/headers.ts";
import { filledLines, indentOf, isBlank } from "../text/lines.ts";
import type { Candidate, Scene } from "./candidate.ts";

/** Comments, preprocessor lines and labels do not follow the indentation of the code. */
const NO_HEADER = /^\s*(\/[/*]|\*|#|--|(public|protected|private):)/;
const MOST_LINES = 16;

/** The headers of the scopes around the cursor. Indentation finds them also where half-written code breaks the tree. */
export function* scopes({ document, line, typed, shown }: Scene): Generator<Candidate> {
  const { lines } = document;
  const enclosing = document
    .outline()
    .filter((entry) => isDefinition(entry) && entry.line < line && line <= entry.last);
  const starts = enclosing.map((entry) => entry.line);

  const neighbours = [...filledLines(lines, line, -1, 1), ...filledLines(lines, line, 1, 1)];
  let indent = typed ? indentOf(typed) : Math.min(...neighbours.map((index) => indentOf(lines[index]!)));
  for (let index = line - 1; index >= 0 && indent > 0; index--) {
    const text = lines[index]!;
    if (isBlank(text) || indentOf(text) >= indent || NO_HEADER.test(text)) continue;
    index = headerStart(lines, index);
    starts.push(index);
    indent = Math.min(indentOf(text), indentOf(lines[index]!));
  }

  const headers = new Set(starts.flatMap((start) => headerFrom(lines, start)).filter((index) => index < shown.first));
  yield { file: document, lines: [...headers].sort((a, b) => a - b).slice(-MOST_LINES) };
}
