import type { Filter } from "./filter.ts";

const LINES_SEARCHED = 8;

/** Drops a line that is there already, just below. A deeper closing brace is another one, so indentation counts. */
export const nextLine: Filter = (suggestion, { cursor: { lines, line }, before, after }) => {
  const following = Array.from({ length: LINES_SEARCHED }, (_, offset) => lines.at(line + 1 + offset)?.trimEnd());
  const next = following.find(Boolean);
  const proposed = (before + suggestion.text + after.slice(suggestion.replaces)).trimEnd();
  return proposed === next ? { reason: "the model repeated the next line" } : suggestion;
};
