import { indentOf, nextFilledLine } from "../cursor.ts";
import type { Filter } from "./filter.ts";
import { CLOSERS, OPENERS, piecesOf } from "./pieces.ts";

const ABOVE = { lines: 40, charactersEach: 400 };

/** Ends a suggestion before a closer that already starts the next line, in line with its opener above. */
export const closerBelow: Filter = (suggestion, { cursor, before }) => {
  const below = nextFilledLine(cursor) ?? "";
  const closer = below.trimStart().charAt(0);
  if (!CLOSERS.includes(closer)) return suggestion;

  /** For each open bracket, its line's indentation if that line is above the cursor. */
  const open: (number | undefined)[] = [];
  const follow = (piece: string, indent?: number): void => {
    if (OPENERS.includes(piece)) open.push(indent);
    else if (CLOSERS.includes(piece)) open.pop();
  };
  for (let index = Math.max(0, cursor.line - ABOVE.lines); index < cursor.line; index++) {
    const line = cursor.lines.at(index)!.slice(0, ABOVE.charactersEach);
    for (const piece of piecesOf(line)) follow(piece, indentOf(line));
  }

  let end = -before.length;
  for (const piece of piecesOf(before + suggestion.text)) {
    if (end >= 0 && piece === closer && open.at(-1) === indentOf(below)) {
      return { ...suggestion, text: suggestion.text.slice(0, end).trimEnd() };
    }
    follow(piece);
    end += piece.length;
  }
  return suggestion;
};
