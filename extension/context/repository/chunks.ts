import type { SourceFile } from "../files/source-file.ts";
import { LIMITS } from "../limits.ts";
import { isField, leadOf, type Nested } from "../syntax/nesting.ts";
import { isBlank } from "../text/lines.ts";

/** In lines. A longer type is cut into its members, and a longer function or other text into parts. */
const LONGEST = { type: 40, function: 80, other: 30 };

/** Lines that are sent or left out together. */
export interface Chunk {
  first: number;
  last: number;
  /** The definition that it is, or is part of. */
  entry?: Nested;
}

/** In order. Together they hold all lines but overlong ones. */
export function chunksOf({ lines }: SourceFile, outline: Nested[]): Chunk[] {
  const chunks: Chunk[] = [];
  const parents = new Set(outline.filter((entry) => !isField(entry)).map(({ parent }) => parent));
  let next = 0;
  const takeUpTo = (last: number, longest: number, entry: Nested | undefined): void => {
    while (next <= last) {
      const first = next;
      const end = endOfPart(lines, first, last, longest);
      if (end >= first) chunks.push({ first, last: end, entry });
      next = Math.max(end, first) + 1;
    }
  };

  for (const entry of outline) {
    const isShortValue = entry.kind === "value" && entry.last - entry.first < 4;
    if (entry.first < next || isField(entry) || isShortValue) continue;
    takeUpTo(leadOf(lines, entry.first) - 1, LONGEST.other, entry.parent);
    const isSplit = parents.has(entry) && entry.last - entry.first >= LONGEST.type;
    if (!isSplit) takeUpTo(Math.min(entry.last, lines.length - 1), LONGEST.function, entry);
  }
  takeUpTo(lines.length - 1, LONGEST.other, undefined);
  return chunks;
}

/** Parts are of like length, and end on a blank line where one is near. */
function endOfPart(lines: readonly string[], first: number, last: number, longest: number): number {
  const length = Math.ceil((last - first + 1) / Math.ceil((last - first + 1) / longest));
  const part = lines.slice(first, first + length);
  const overlong = part.findIndex((line) => line.length > 4 * LIMITS.lineCharacters);
  if (overlong >= 0) return first + overlong - 1;
  const blank = first + length > last ? -1 : part.findLastIndex(isBlank);
  return first + (blank > length / 2 ? blank : length - 1);
}
