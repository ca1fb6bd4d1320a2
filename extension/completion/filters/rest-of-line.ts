import { isOnlyClosers } from "../cursor.ts";
import type { Filter } from "./filter.ts";

/** With code after the cursor, the model must either end the hole or write that code again, which is then cut off. */
export const restOfLine: Filter = (suggestion, { after, endsHole }) => {
  if (isOnlyClosers(after)) return suggestion;
  const repeat = suggestion.text.lastIndexOf(after.trimEnd());
  if (repeat >= 0) return { ...suggestion, text: suggestion.text.slice(0, repeat) };
  return endsHole ? suggestion : { reason: "the model's line does not fit the code after the cursor" };
};
