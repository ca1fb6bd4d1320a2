import type { Document } from "../files/document.ts";
import { LIMITS } from "../limits.ts";
import { filledLines } from "../text/lines.ts";
import { hashOf, wordsOf } from "../text/words.ts";

const LINES_ABOVE = 16;
const LINES_BELOW = 3;
const DECAY = 0.88;
/** How far up the declaration of a variable is looked for. */
const DECLARATION_LINES = 80;

/** The names around a cursor, the weightiest first. Those that the tree shows as calls or types weigh most. */
export function namesNear(document: Document, line: number, typed: string): Map<string, number> {
  const { lines } = document;
  const [above, below] = [filledLines(lines, line, -1, LINES_ABOVE), filledLines(lines, line, 1, LINES_BELOW)];
  const span = { first: above.at(-1) ?? line, last: below.at(-1) ?? line };
  const references = new Set(document.withSyntax((syntax) => syntax.references(span)));

  const names = new Map<string, number>();
  const add = (text: string, weight: number, isCertain = false): void => {
    for (const name of wordsOf(text.slice(0, LIMITS.lineCharacters))) {
      const share = isCertain || references.has(name) ? 1 : 0.5;
      if (name.length > 1) names.set(name, Math.max(names.get(name) ?? 0, weight * share));
    }
  };
  add(typed, 1, true);
  above.forEach((index, distance) => add(lines[index]!, 0.8 * DECAY ** distance));
  below.forEach((index, distance) => add(lines[index]!, 0.5 * DECAY ** distance));

  // The line that first mentions an object usually names its type.
  const recent = [typed, ...above.slice(0, 2).map((index) => lines[index]!)];
  const earlier = filledLines(lines, line, -1, DECLARATION_LINES);
  recent.forEach((text, distance) => {
    for (const [, object] of text.slice(0, LIMITS.lineCharacters).matchAll(/\b(\w+)(?:\??\.|->)/g)) {
      const hash = hashOf(object!);
      const declaration = earlier.findLast((index) => document.wordsOn(index).includes(hash));
      if (declaration !== undefined) add(lines[declaration]!, distance === 0 ? 0.9 : 0.5, true);
    }
  });
  return new Map([...names].sort((a, b) => b[1] - a[1]));
}
