import { diffArrays } from "diff";

/** `lines` take the place of those from `start` up to `end`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Myers's search is quadratic at worst. After this long, all from the first difference to the last is one hunk. */
const SEARCH_MS = 500;

/** What turns `before` into `after`, in order, with unchanged lines between any two. */
export function hunksBetween(before: string[], after: string[]): Hunk[] {
  const { head, tail } = commonEnds(before, after);
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const parts = diffArrays(removed, added, { timeout: SEARCH_MS });
  if (!parts) return [{ start: head, end: head + removed.length, lines: added }];

  const hunks: Hunk[] = [];
  let line = head;
  for (const part of parts) {
    const start = line;
    if (!part.added) line += part.count;
    if (!part.added && !part.removed) continue;
    const hunk: Hunk = hunks.at(-1)?.end === start ? hunks.pop()! : { start, end: start, lines: [] };
    hunks.push({ start: hunk.start, end: line, lines: part.added ? hunk.lines.concat(part.value) : hunk.lines });
  }
  return hunks;
}

/** `hunks` are in order and do not overlap. */
export function patched(lines: string[], hunks: Hunk[]): string[] {
  const pieces = hunks.flatMap((hunk, index) => [lines.slice(hunks[index - 1]?.end ?? 0, hunk.start), hunk.lines]);
  return [...pieces, lines.slice(hunks.at(-1)?.end ?? 0)].flat();
}

/** How many items both have in common at the start, and how many more at the end. */
export function commonEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}
