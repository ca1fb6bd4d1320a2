// What a sequence takes, on either device: llama.cpp's layouts are within a few percent of ours.
import { bytesPerPosition } from "../../kernels/attention/cache-layout.ts";
import type { CacheType } from "../device.ts";
import type { ModelConfig } from "../store/model-config.ts";
import { positionsHeld } from "./paged/page-table.ts";
import { recurrentBytes } from "./recurrent-memory.ts";

export function heldPositions(config: ModelConfig, length: number): number {
  return config.architecture === "mamba2" ? length : positionsHeld(length, config.window);
}

/** The most that a sequence of `length` tokens takes. */
export function cacheBytes(config: ModelConfig, cacheType: CacheType, length: number): number {
  if (config.architecture === "mamba2") return recurrentBytes(config);
  return heldPositions(config, length) * bytesPerPosition({ ...config, cacheType });
}
