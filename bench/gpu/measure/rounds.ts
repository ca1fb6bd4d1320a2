import type { Deadline } from "../deadline.ts";

/** A GPU that was idle needs a moment to raise its clocks. */
const WARM_UP_MS = 300;

/** Runs `round` and discards the results, so that pipelines are compiled and clocks are up. */
export async function warmUp(round: () => Promise<unknown>): Promise<void> {
  await repeat(round, Infinity, Date.now() + WARM_UP_MS);
}

/** The results of `count` rounds, or of fewer if `deadline` passes, but at least of one. */
export async function repeat<T>(round: () => Promise<T>, count: number, deadline: Deadline): Promise<T[]> {
  const results: T[] = [];
  do results.push(await round());
  while (results.length < count && Date.now() < deadline);
  return results;
}

export async function timed<T>(action: () => T | Promise<T>): Promise<{ ms: number; result: T }> {
  const start = performance.now();
  const result = await action();
  return { ms: performance.now() - start, result };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
