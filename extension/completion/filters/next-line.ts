import { nextFilledLine } from "../cursor.ts";
import type { Filter } from "./filter.ts";

/** Drops a line that is there already, just below. A deeper closing brace is another one, so indentation counts. */
export const nextLine: Filter = (suggestion, { cursor, before, after }) => {
  const proposed = (before + suggestion.text + after.slice(suggestion.replaces)).trimEnd();
  return proposed === nextFilledLine(cursor) ? { reason: "the model repeated the next line" } : suggestion;
};
