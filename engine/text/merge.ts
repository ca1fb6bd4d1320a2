import TinyQueue from "tinyqueue";

/** A queue entry is `rank * POSITIONS + position`, so one comparison orders by rank and then from the left. */
const POSITIONS = 2 ** 28;

/**
 * Joins neighbouring symbols, the lowest rank first, until no pair has a rank. Both byte-pair encoding and
 * SentencePiece come down to this. It takes n log n time, so a minified file or a base64 blob does no harm.
 */
export function mergePairs(symbols: string[], rankOf: (left: string, right: string) => number | undefined): string[] {
  const next = symbols.map((_, i) => i + 1);
  const previous = symbols.map((_, i) => i - 1);
  const ranks: (number | undefined)[] = [];
  const queue = new TinyQueue<number>();
  const offer = (left: number): void => {
    const right = symbols[next[left]!];
    const rank = (ranks[left] = right === undefined ? undefined : rankOf(symbols[left]!, right));
    if (rank !== undefined) queue.push(rank * POSITIONS + left);
  };

  for (const left of symbols.keys()) offer(left);
  for (let entry = queue.pop(); entry !== undefined; entry = queue.pop()) {
    const left = entry % POSITIONS;
    const outdated = ranks[left] !== Math.floor(entry / POSITIONS);
    if (outdated) continue;

    const right = next[left]!;
    symbols[left] += symbols[right]!;
    symbols[right] = "";
    ranks[right] = undefined;
    next[left] = next[right]!;
    previous[next[left]] = left;
    offer(left);
    if (left > 0) offer(previous[left]!);
  }
  return symbols.filter((symbol) => symbol !== "");
}
