import { splitLine, type Cursor } from "../cursor.ts";
import type { Extent } from "../stop-rules.ts";
import { closerBelow } from "./closer-below.ts";
import { closers } from "./closers.ts";
import type { Filter, Silence, Suggestion } from "./filter.ts";
import { indentation } from "./indentation.ts";
import { nextLine } from "./next-line.ts";
import { nothingNew } from "./nothing-new.ts";
import { restOfLine } from "./rest-of-line.ts";

const FILTERS: Filter[] = [indentation, restOfLine, closerBelow, closers, nothingNew, nextLine];

/** Fits what the model wrote to the text around the cursor. */
export function applyFilters({ text, endsHole }: Extent, cursor: Cursor): Suggestion | Silence {
  const situation = { cursor, ...splitLine(cursor), endsHole };
  return FILTERS.reduce<Suggestion | Silence>(
    (outcome, filter) => ("reason" in outcome ? outcome : filter(outcome, situation)),
    { text, replaces: 0 },
  );
}
