import type { Position, TextEdit } from "../../text/position.ts";
import { commonEnds, hunksBetween } from "./hunks.ts";
import { linesOf } from "./lines.ts";

/** What turns `before` into `after`, cut as small as it goes so that cursors and breakpoints stay where they are. */
export function replacementsBetween(before: string, after: string): TextEdit[] {
  const lines = linesOf(before);
  return hunksBetween(lines, linesOf(after)).map((hunk) => {
    const [removed, added] = [lines.slice(hunk.start, hunk.end).join(""), hunk.lines.join("")];
    let { head, tail } = commonEnds(removed, added);
    if (splitsPair(removed, head)) head--;
    if (splitsPair(removed, removed.length - tail)) tail--;
    const pointAt = (offset: number): Position => {
      const above = removed.slice(0, offset).split("\n");
      return { line: hunk.start + above.length - 1, column: above.at(-1)!.length };
    };
    return { start: pointAt(head), end: pointAt(removed.length - tail), text: added.slice(head, added.length - tail) };
  });
}

function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}
