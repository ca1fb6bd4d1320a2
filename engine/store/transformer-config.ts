import { z } from "zod";
import { commonKeys, readKeys, refuseFeatures, size } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";
import type { TransformerConfig } from "./model-config.ts";
import { readRopeScaling, ropeScalingKeys, yarnGain } from "./rope-scaling.ts";

const MAX_EXPERTS = 256;
const MISTRAL_V01_WINDOW = 4096;

const hyperparameters = commonKeys.extend({
  feed_forward_length: size,
  "attention.head_count": size,
  "attention.head_count_kv": size.optional(),
  "attention.key_length": size.optional(),
  "attention.sliding_window": z.int().nonnegative().optional(),
  "rope.freq_base": z.number().positive().default(10_000),
  "rope.dimension_count": size.optional(),
  expert_count: z.int().nonnegative().max(MAX_EXPERTS).default(0),
  expert_used_count: z.int().nonnegative().default(0),
});

export function readTransformerConfig(
  metadata: Metadata,
  known: Pick<TransformerConfig, "architecture" | "name" | "vocabulary">,
): TransformerConfig {
  const keys = readKeys(metadata, `${known.architecture}.`, hyperparameters, "its metadata");
  const { expert_count: count, expert_used_count: used, "attention.head_count": heads } = keys;
  const config: TransformerConfig = {
    ...known,
    layers: keys.block_count,
    width: keys.embedding_length,
    feedForward: keys.feed_forward_length,
    heads,
    kvHeads: keys["attention.head_count_kv"] ?? heads,
    headSize: keys["attention.key_length"] ?? keys.embedding_length / heads,
    epsilon: keys["attention.layer_norm_rms_epsilon"],
    ropeBase: keys["rope.freq_base"],
    trainedContext: keys.context_length,
    experts: count > 0 ? { count, used } : undefined,
  };

  const { headSize, kvHeads, width, feedForward, trainedContext } = config;
  refuseFeatures({
    [`${used} of ${count} experts`]: count > 0 && (count < 2 || used < 1 || used > count),
    "RoPE over part of a head": (keys["rope.dimension_count"] ?? headSize) !== headSize,
    [`heads of size ${headSize}`]: headSize % 16 !== 0 || headSize > 256,
    [`${heads} query heads on ${kvHeads} key heads`]: heads % kvHeads !== 0,
    "a width that is no multiple of 16": width % 16 !== 0 || feedForward % 16 !== 0,
  });
  const window = keys["attention.sliding_window"] ?? (isMistralV01(config) ? MISTRAL_V01_WINDOW : 0);
  const { yarn, queryScaling } = readRopeScaling(metadata, config);
  // Until May 2026, llama.cpp's converter switched off a gain that Devstral 2 and Mistral Medium 3.5 need.
  if (config.layers === 88 && yarn?.factor === 64 && yarn.gain === 1) yarn.gain = yarnGain(yarn.factor, 0);
  return {
    ...config,
    window: window > 0 && window < trainedContext ? window : undefined,
    yarn,
    queryScaling,
  };
}

/** llama.cpp's converter drops the window. Later 7B models, which have none, raised RoPE's base to a million. */
function isMistralV01(config: TransformerConfig): boolean {
  const { architecture, layers, width, feedForward, kvHeads, ropeBase, vocabulary, experts } = config;
  const is7B = architecture === "llama" && layers === 32 && width === 4096 && feedForward === 14_336 && kvHeads === 8;
  // Fine-tunes add a few tokens to its 32,000.
  return is7B && !experts && ropeBase === 10_000 && vocabulary < 32_768;
}

export function transformerKeys(config: TransformerConfig): TypedMetadata {
  return {
    feed_forward_length: typed("UINT32", config.feedForward),
    "attention.head_count": typed("UINT32", config.heads),
    "attention.head_count_kv": typed("UINT32", config.kvHeads),
    "attention.key_length": typed("UINT32", config.headSize),
    "attention.value_length": typed("UINT32", config.headSize),
    // Zero says that there is none, which stops a guess from the shape. llama.cpp passes over the key.
    "attention.sliding_window": typed("UINT32", config.window ?? 0),
    "rope.freq_base": typed("FLOAT32", config.ropeBase),
    "rope.dimension_count": typed("UINT32", config.headSize),
    expert_count: typed("UINT32", config.experts?.count),
    expert_used_count: typed("UINT32", config.experts?.used),
    ...ropeScalingKeys(config),
  };
}
