import type { Filter } from "./filter.ts";

/** On an indented, empty line the editor has placed the cursor already, and more white space would turn Tab into an indent. */
export const indentation: Filter = (suggestion, { before }) =>
  /^\s+$/.test(before) ? { ...suggestion, text: suggestion.text.trimStart() } : suggestion;
