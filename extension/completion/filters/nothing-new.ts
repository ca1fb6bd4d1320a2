import type { Filter } from "./filter.ts";

export const nothingNew: Filter = (suggestion, { after }) =>
  suggestion.text.trim() === after.slice(0, suggestion.replaces).trim()
    ? { reason: "the model has nothing to add to this line" }
    : suggestion;
