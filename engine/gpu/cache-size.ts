// What a sequence takes, on either device: llama.cpp's layouts are within a few percent of ours.
import { bytesPerPosition } from "../../kernels/attention/cache-layout.ts";
import type { CacheType } from "../device.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import { positionsHeld } from "./paged/page-table.ts";
import { recurrentBytes, type RecurrentShape } from "./recurrent-memory.ts";

export type CachedShape =
  Pick<TransformerConfig, "architecture" | "layers" | "kvHeads" | "headSize" | "window"> | RecurrentShape;

export function heldPositions(config: CachedShape, length: number): number {
  return config.architecture === "mamba2" ? length : positionsHeld(length, config.window);
}

/** The most that a sequence of `length` tokens takes. */
export function cacheBytes(config: CachedShape, cacheType: CacheType, length: number): number {
  if (config.architecture === "mamba2") return recurrentBytes(config);
  return heldPositions(config, length) * bytesPerPosition({ ...config, cacheType });
}
