/** Positions in a page, which is the unit that sequences take, share and give back. */
export const PAGE = 64;

/** `q8` keeps a byte for each number and a scale for each head, after a rotation that spreads outliers. */
export type CacheType = "f16" | "q8";

export interface CacheShape {
  layers: number;
  kvHeads: number;
  /** A multiple of 16, up to 256. */
  headSize: number;
  cacheType: CacheType;
}

/** Of one layer. Mirrors cache.wgsl. */
export function pageBytes({ kvHeads, headSize, cacheType }: CacheShape): { keys: number; values: number } {
  const [numbers, scales] = cacheType === "q8" ? [headSize, 4] : [2 * headSize, 0];
  return { keys: PAGE * kvHeads * numbers, values: PAGE * kvHeads * (numbers + scales) };
}

export function bytesPerPosition(shape: CacheShape): number {
  const { keys, values } = pageBytes(shape);
  return (shape.layers * (keys + values)) / PAGE;
}
