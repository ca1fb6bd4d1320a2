import type { ModelConfig } from "../../engine/store/model-config.ts";
import type { SeededModel } from "../seeded/model.ts";
import { formatInQ4KM } from "./mixes.ts";

/** A prime, so that the repetition lines up with no tile or head. */
export const DISTINCT_ROWS = 61;

export interface Shape extends SeededModel {
  /** The lengths at which the `long` workload decodes. */
  long: number[];
}

const [K32, K256] = [32_768, 262_144];
// Every file claims 32K: node-llama-cpp aborts on an adapter that could not bind a cache of the trained length.
const COMMON = { epsilon: 1e-5, trainedContext: K32 };
const QWEN = { ...COMMON, architecture: "qwen2", headSize: 128, epsilon: 1e-6, ropeBase: 1e6 } as const;
const MISTRAL = { ...COMMON, architecture: "llama", heads: 32, kvHeads: 8, headSize: 128, ropeBase: 1e6 } as const;
const MISTRAL_7B = { ...MISTRAL, layers: 32, width: 4096, feedForward: 14_336, vocabulary: 32_000 };
const MAMBA = { ...COMMON, architecture: "mamba2", stateSize: 128, convWidth: 4 } as const;
const EXPERTS = { count: 8, used: 2 };
const TOY = { layers: 2, width: 256, vocabulary: 1024 };
const TOY_TRANSFORMER = { ...TOY, feedForward: 512, heads: 2, kvHeads: 1 };

/** Published models' sizes and quantization mixes, smallest first. */
const PUBLISHED = {
  "1.5B": shape(
    {
      ...QWEN,
      name: "Qwen2.5-Coder 1.5B",
      layers: 28,
      width: 1536,
      feedForward: 8960,
      heads: 12,
      kvHeads: 2,
      vocabulary: 151_936,
    },
    { mix: "Q8_0", tied: true },
  ),
  ministral: shape(
    {
      ...MISTRAL,
      architecture: "mistral3",
      name: "Ministral 3 3B",
      layers: 26,
      width: 3072,
      feedForward: 9216,
      vocabulary: 131_072,
      yarn: { factor: 16, originalContext: 16_384, betaFast: 32, betaSlow: 1, gain: 1 },
      queryScaling: { beta: 0.1, originalContext: 16_384 },
    },
    { tied: true, long: [K32, K256] },
  ),
  mamba: shape(
    { ...MAMBA, name: "Codestral Mamba", layers: 64, width: 4096, inner: 8192, heads: 128, groups: 8, vocabulary: K32 },
    { long: [K32, K256] },
  ),
  mistral: shape({ ...MISTRAL_7B, name: "Mistral 7B v0.1", ropeBase: 1e4, window: 4096 }, { long: [K32] }),
  "7B": shape({
    ...QWEN,
    name: "Qwen2.5-Coder 7B",
    layers: 28,
    width: 3584,
    feedForward: 18_944,
    heads: 28,
    kvHeads: 4,
    vocabulary: 152_064,
  }),
  // All 32 would be 28 GB to write and to load twice.
  mixtral: shape({ ...MISTRAL_7B, name: "8 layers of Mixtral 8x7B", layers: 8, experts: EXPERTS }),
  "24B": shape({
    ...MISTRAL,
    name: "Devstral Small 24B",
    layers: 40,
    width: 5120,
    feedForward: 32_768,
    vocabulary: 131_072,
    ropeBase: 1e9,
  }),
};

/** For software adapters. */
const TOYS = {
  tiny: shape({ ...QWEN, ...TOY_TRANSFORMER, name: "A toy" }, { tied: true, long: [K32, K256] }),
  "tiny-mistral": shape({ ...MISTRAL, ...TOY_TRANSFORMER, name: "A toy with a window", window: 512 }, { long: [K32] }),
  "tiny-mixtral": shape({ ...MISTRAL, ...TOY_TRANSFORMER, name: "A toy with experts", experts: EXPERTS }),
  "tiny-mamba": shape(
    { ...MAMBA, ...TOY, name: "A toy Mamba", inner: 512, heads: 8, groups: 2 },
    { long: [K32, K256] },
  ),
};

export const SHAPES = { ...PUBLISHED, ...TOYS };
export const DEFAULT_SHAPES = Object.keys(PUBLISHED);
export type ShapeName = keyof typeof SHAPES;

function shape(config: ModelConfig, options: { mix?: "Q8_0"; tied?: boolean; long?: number[] } = {}): Shape {
  const { mix, tied = false, long = [] } = options;
  return {
    config: { ...config, name: `${config.name}, ${mix ?? "Q4_K_M"}` },
    tied,
    long,
    formatOf: (tensor) => mix ?? formatInQ4KM(tensor, config, tied),
    distinctRows: DISTINCT_ROWS,
  };
}
