import type { TransformerConfig } from "../../engine/store/model-config.ts";
import type { FormatName } from "../../kernels/formats/formats.ts";
import type { SeededModel } from "../seeded/model.ts";

/** A prime, so that the repetition lines up with no tile or head. */
export const DISTINCT_ROWS = 61;

const QWEN = { architecture: "qwen2", headSize: 128, epsilon: 1e-6, ropeBase: 1e6, trainedContext: 32_768 } as const;

/** Published models' sizes and quantization mixes, smallest first. `tiny` is for software adapters. */
export const SHAPES = {
  tiny: shape("Q4_K_M", true, {
    ...QWEN,
    name: "A toy",
    layers: 2,
    width: 256,
    feedForward: 512,
    heads: 2,
    kvHeads: 1,
    vocabulary: 1024,
  }),
  "1.5B": shape("Q8_0", true, {
    ...QWEN,
    name: "Qwen2.5-Coder 1.5B",
    layers: 28,
    width: 1536,
    feedForward: 8960,
    heads: 12,
    kvHeads: 2,
    vocabulary: 151_936,
  }),
  "7B": shape("Q4_K_M", false, {
    ...QWEN,
    name: "Qwen2.5-Coder 7B",
    layers: 28,
    width: 3584,
    feedForward: 18_944,
    heads: 28,
    kvHeads: 4,
    vocabulary: 152_064,
  }),
  "24B": shape("Q4_K_M", false, {
    architecture: "llama",
    name: "Devstral Small 24B",
    layers: 40,
    width: 5120,
    feedForward: 32_768,
    heads: 32,
    kvHeads: 8,
    headSize: 128,
    vocabulary: 131_072,
    epsilon: 1e-5,
    ropeBase: 1e9,
    // Not its real 131,072: node-llama-cpp aborts on an adapter that could not bind a cache of this length.
    trainedContext: 32_768,
  }),
};

export type ShapeName = keyof typeof SHAPES;

function shape(mix: "Q8_0" | "Q4_K_M", tied: boolean, config: TransformerConfig): SeededModel {
  return {
    config: { ...config, name: `${config.name}, ${mix}` },
    tied,
    formatOf: (tensor) => (mix === "Q8_0" ? "Q8_0" : formatInQ4KM(tensor, config.layers, tied)),
    distinctRows: DISTINCT_ROWS,
  };
}

/** As llama.cpp quantizes: Q6_K for the head, and for two matrices of the outer layers and of every third between. */
function formatInQ4KM(tensor: string, layers: number, tied: boolean): FormatName {
  if (tensor === (tied ? "token_embd.weight" : "output.weight")) return "Q6_K";
  const match = /^blk\.(\d+)\.(attn_v|ffn_down)\./.exec(tensor);
  if (!match) return "Q4_K";
  const [layer, eighth] = [Number(match[1]), Math.floor(layers / 8)];
  return layer < eighth || layer >= Math.floor((7 * layers) / 8) || (layer - eighth) % 3 === 2 ? "Q6_K" : "Q4_K";
}
