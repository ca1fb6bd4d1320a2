import { hunksBetween, patched, type Hunk } from "./hunks.ts";
import { linesOf } from "./lines.ts";

/** As git writes them, so that editors highlight them. */
const MARKERS = { start: "<<<<<<< The file now\n", middle: "=======\n", end: ">>>>>>> Proposed\n" };

/** Lines of the base that one side or both have changed. */
interface Region {
  start: number;
  end: number;
  hunks: (Hunk & { side: number })[];
}

export interface Merged {
  /** Where the sides disagree, it has both versions between markers. */
  text: string;
  /** The first line of the base, from 0, on which they do. */
  collidesAt?: number;
}

/** `base` with the changes that led to `current` and those that led to `proposed`. */
export function merge(base: string, current: string, proposed: string): Merged {
  const lines = linesOf(base);
  let collidesAt: number | undefined;
  const hunks = regionsOf(lines, [current, proposed]).map((region) => {
    const { start, end } = region;
    const versions = new Set([0, 1].flatMap((side) => versionOf(lines, region, side) ?? []));
    if (versions.size === 1) return { start, end, lines: [...versions] };
    collidesAt ??= start;
    const [first, second] = [...versions].map((text) => (text === "" || text.endsWith("\n") ? text : `${text}\n`));
    return { start, end, lines: [MARKERS.start, first!, MARKERS.middle, second!, MARKERS.end] };
  });
  return { text: patched(lines, hunks).join(""), collidesAt };
}

/** The first line, from 0, that is still one of `merge`'s markers. */
export function markerIn(text: string): number | undefined {
  const line = linesOf(text).findIndex((it) => it === MARKERS.start || it === MARKERS.end);
  return line < 0 ? undefined : line;
}

function regionsOf(lines: string[], sides: string[]): Region[] {
  const all = sides.flatMap((text, side) => hunksBetween(lines, linesOf(text)).map((hunk) => ({ ...hunk, side })));
  const regions: Region[] = [];
  for (const hunk of all.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (!regions.at(-1) || !meets(regions.at(-1)!, hunk)) regions.push({ start: hunk.start, end: hunk.end, hunks: [] });
    const region = regions.at(-1)!;
    region.end = Math.max(region.end, hunk.end);
    region.hunks.push(hunk);
  }
  return regions;
}

/** Changes to neighbouring lines do not, since their order is plain. */
function meets(region: Region, next: Hunk): boolean {
  const insertAtOnePlace = region.start === next.end;
  const wouldJoinLines = region.hunks.at(-1)?.lines.at(-1)?.endsWith("\n") === false;
  return region.end > next.start || insertAtOnePlace || wouldJoinLines;
}

/** Undefined if `side` left the region alone. */
function versionOf(lines: string[], { start, end, hunks }: Region, side: number): string | undefined {
  const own = hunks.filter((hunk) => hunk.side === side);
  const shifted = own.map((hunk) => ({ ...hunk, start: hunk.start - start, end: hunk.end - start }));
  return own.length === 0 ? undefined : patched(lines.slice(start, end), shifted).join("");
}
