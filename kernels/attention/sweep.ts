import { roundUp, type Gpu } from "../gpu.ts";
import { PAGE } from "./cache-layout.ts";

/** A page of the pool, and the first of the positions that it holds. */
export interface PlacedPage {
  page: number;
  position: number;
}

/** The pages that a step reads from one slab, numbered within it. */
export interface Sweep {
  slab: number;
  pages: PlacedPage[];
  keys: number;
  /** How many of the last keys are the step's own. */
  fresh: number;
}

/** How each sweep's keys are shared out between workgroups. */
export interface Split {
  parts: number;
  keysPerPart: number;
}

const HEADER_WORDS = 5;

export function sweepBytes(pages: number): number {
  return 4 * (HEADER_WORDS + 2 * pages);
}

/** For a step from `start` to `end`. `pages` must be in the order of their positions. */
export function planSweeps(pages: readonly PlacedPage[], slabPages: number, start: number, end: number): Sweep[] {
  const bySlab = Map.groupBy(pages, ({ page }) => Math.floor(page / slabPages));
  return Array.from(bySlab, ([slab, own]) => {
    const keysFrom = (first: number): number =>
      own.reduce(
        (sum, { position }) => sum + Math.max(0, Math.min(position + PAGE, end) - Math.max(position, first)),
        0,
      );
    const pages = own.map(({ page, position }) => ({ page: page % slabPages, position }));
    return { slab, pages, keys: keysFrom(0), fresh: keysFrom(start) };
  });
}

/** Into at most `wanted` parts, each a multiple of `lanes`. */
export function splitKeys(sweeps: readonly Sweep[], wanted: number, lanes: number): Split {
  const most = Math.max(...sweeps.map(({ keys }) => keys));
  const keysPerPart = roundUp(most / wanted, lanes);
  return { parts: Math.ceil(most / keysPerPart), keysPerPart };
}

/** Mirrors sweep.wgsl. */
export function writeSweep(gpu: Gpu, buffer: GPUBuffer, sweeps: readonly Sweep[], index: number, split: Split): void {
  const { keys, pages } = sweeps[index]!;
  const header = [split.parts, split.keysPerPart, keys, Number(index === 0), Number(index === sweeps.length - 1)];
  gpu.write(buffer, Uint32Array.from([...header, ...pages.flatMap(({ page, position }) => [page * PAGE, position])]));
}
