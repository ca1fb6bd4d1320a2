import { isField, nest } from "../syntax/nesting.ts";
import type { Entry } from "../syntax/outline.ts";
import { packTerms, type PackedTerms } from "../text/terms.ts";

/** What a search of the whole repository knows of a file before it reads it. */
export interface Profile {
  terms: PackedTerms;
  characters: number;
  /** What it defines for other files, one name to a line. */
  names: string;
}

export function profileOf(text: string, outline: readonly Entry[]): Profile {
  return { terms: packTerms(text), characters: text.length, names: namesIn(outline) };
}

export function namesIn(outline: readonly Entry[]): string {
  const offered = nest(outline).filter((entry) => !isField(entry));
  return [...new Set(offered.map(({ name }) => name))].join("\n");
}
