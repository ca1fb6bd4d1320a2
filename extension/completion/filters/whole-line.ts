import type { Filter } from "./filter.ts";

/** Keeps the first line, and only if the model finished it: half an expression is worse than none. */
export const wholeLine: Filter = (suggestion, { finish }) =>
  finish === "limit"
    ? { reason: "the model did not finish the line within its limit of tokens" }
    : { ...suggestion, text: suggestion.text.split(/[\r\n]/, 1)[0]! };
