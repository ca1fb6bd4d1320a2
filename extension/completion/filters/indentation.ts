import { indentOf } from "../cursor.ts";
import type { Filter } from "./filter.ts";

/** On an indented, empty line the editor has placed the cursor already, and more white space would make Tab indent. */
export const indentation: Filter = (suggestion, { before }) => {
  if (!/^\s+$/.test(before)) return suggestion;
  const lines = suggestion.text.split("\n");
  const excess = indentOf(lines[0]!);
  return { ...suggestion, text: lines.map((line) => line.slice(Math.min(excess, indentOf(line)))).join("\n") };
};
