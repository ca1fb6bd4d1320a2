import { Random } from "../seeded/random.ts";

const RESAMPLES = 2000;

/** By nearest rank, so always a value that was measured. NaN if there is none. */
export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((values.length * percent) / 100) - 1)] ?? NaN;
}

export function mean(values: number[]): number {
  return values.reduce((a, b) => a + b, 0) / values.length;
}

export function share<T>(items: T[], holds: (item: T) => boolean): number {
  return items.filter(holds).length / items.length;
}

export interface Ratio {
  value: number;
  low: number;
  high: number;
}

/** The ratio of two arms' sums, with a 95% bootstrap interval. Pairs are drawn whole, as their halves are correlated. */
export function pairedRatio(pairs: [ours: number, theirs: number][]): Ratio {
  const random = new Random(0);
  const ratio = (drawn: typeof pairs): number =>
    drawn.reduce((sum, [ours]) => sum + ours, 0) / drawn.reduce((sum, [, theirs]) => sum + theirs, 0);
  const resampled = Array.from({ length: RESAMPLES }, () => ratio(pairs.map(() => pairs[random.below(pairs.length)]!)));
  const defined = resampled.filter((value) => !Number.isNaN(value));
  return { value: ratio(pairs), low: percentile(defined, 2.5), high: percentile(defined, 97.5) };
}

/** Up to `count` of `items`, each at most once. A larger count gives the same ones first. */
export function sample<T>(items: readonly T[], count: number, random: Random): T[] {
  const pool = [...items];
  return Array.from({ length: Math.min(count, pool.length) }, () => pool.splice(random.below(pool.length), 1)[0]!);
}
