import { isDeepStrictEqual } from "node:util";
import { hunksBetween, patched, type Hunk } from "./hunks.ts";
import { linesOf } from "./lines.ts";

/** `base` with what both sides changed in it, or else the first line of `base`, from 0, on which they disagree. */
export function merge(base: string, ours: string, theirs: string): { text: string } | { collidesAt: number } {
  if (theirs === base || theirs === ours) return { text: ours };
  const lines = linesOf(base);
  const both = [ours, theirs].flatMap((side) => hunksBetween(lines, linesOf(side)));
  const hunks: Hunk[] = [];
  for (const hunk of both.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const previous = hunks.at(-1);
    if (isDeepStrictEqual(previous, hunk)) continue;
    if (previous && collide(previous, hunk)) return { collidesAt: hunk.start };
    hunks.push(hunk);
  }
  return { text: patched(lines, hunks).join("") };
}

function collide(first: Hunk, second: Hunk): boolean {
  const insertAtOnePlace = first.start === second.end;
  const wouldJoinLines = first.lines.at(-1)?.endsWith("\n") === false;
  return first.end > second.start || insertAtOnePlace || wouldJoinLines;
}
