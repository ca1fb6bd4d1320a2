import { range } from "../context/text/lines.ts";
import { withoutBlankEnds } from "./lines.ts";
import type { LineRange } from "./work.ts";

export const GAP = "⋮";

/** As much of the file above and below `region` as fits in `characters`: the landmarks, then the nearest lines. */
export function neighbours(
  lines: readonly string[],
  region: LineRange,
  landmarks: readonly number[],
  characters: number,
): { above: string[]; below: string[] } {
  const shown = new Set<number>();
  let used = 0;
  const take = (wanted: readonly number[], share: number): void => {
    for (const line of wanted) {
      if (shown.has(line)) continue;
      if (used + lines[line]!.length + 1 > share * characters) return;
      used += lines[line]!.length + 1;
      shown.add(line);
    }
  };
  const [above, below] = [range(0, region.first - 1), range(region.last + 1, lines.length - 1)];
  take(
    landmarks.filter((line) => line < region.first || line > region.last),
    0.5,
  );
  take(above.toReversed(), 0.8);
  take(below, 1);
  take(above.toReversed(), 1);

  const excerpt = (side: number[]): string[] => {
    if (!side.some((line) => shown.has(line))) return [];
    const isGapStart = (line: number): boolean => line === side[0] || shown.has(line - 1);
    return withoutBlankEnds(side.flatMap((line) => (shown.has(line) ? lines[line]! : isGapStart(line) ? GAP : [])));
  };
  return { above: excerpt(above), below: excerpt(below) };
}
