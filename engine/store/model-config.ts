import { z } from "zod";
import { quoted, readKeys } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";

export interface ModelConfig {
  architecture: "llama" | "qwen2";
  /** What the file calls itself, which is not its file name. */
  name?: string;
  layers: number;
  width: number;
  feedForward: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  vocabulary: number;
  epsilon: number;
  ropeBase: number;
  trainedContext: number;
}

export const SUPPORTED_MODELS = "Choose a dense llama or qwen2 model, such as qwen2.5-coder-1.5b";

const size = z.int().positive();
const hyperparameters = z.object({
  block_count: size.max(1024),
  embedding_length: size,
  feed_forward_length: size,
  context_length: size,
  "attention.head_count": size,
  "attention.head_count_kv": size.optional(),
  "attention.key_length": size.optional(),
  "attention.layer_norm_rms_epsilon": z.number().positive(),
  "rope.freq_base": z.number().positive().default(10_000),
  "rope.dimension_count": size.optional(),
  "rope.scaling.factor": z.number().optional(),
  "rope.scale_linear": z.number().optional(),
  expert_count: z.int().optional(),
});

/** Reads a model's shape from GGUF metadata, and refuses any model that the forward pass would get wrong. */
export function readConfig(metadata: Metadata, vocabulary: number): ModelConfig {
  const architecture = readArchitecture(metadata);
  const keys = readKeys(metadata, `${architecture}.`, hyperparameters, "its metadata");
  const heads = keys["attention.head_count"];
  const config: ModelConfig = {
    architecture,
    name: z.string().optional().catch(undefined).parse(metadata["general.name"]),
    layers: keys.block_count,
    width: keys.embedding_length,
    feedForward: keys.feed_forward_length,
    heads,
    kvHeads: keys["attention.head_count_kv"] ?? heads,
    headSize: keys["attention.key_length"] ?? keys.embedding_length / heads,
    vocabulary,
    epsilon: keys["attention.layer_norm_rms_epsilon"],
    ropeBase: keys["rope.freq_base"],
    trainedContext: keys.context_length,
  };

  const { headSize, kvHeads, width, feedForward } = config;
  const unsupported = Object.entries({
    "a mixture of experts": Boolean(keys.expert_count),
    "RoPE scaling": (keys["rope.scaling.factor"] || keys["rope.scale_linear"] || 1) !== 1,
    "RoPE over part of a head": (keys["rope.dimension_count"] ?? headSize) !== headSize,
    [`heads of size ${headSize}`]: headSize % 16 !== 0 || headSize > 256,
    [`${heads} query heads on ${kvHeads} key heads`]: heads % kvHeads !== 0,
    "a width that is no multiple of 16": width % 16 !== 0 || feedForward % 16 !== 0,
  }).find(([, applies]) => applies);
  if (unsupported) throw new Error(`it uses ${unsupported[0]}, which Galerne does not support. ${SUPPORTED_MODELS}`);
  return config;
}

export function readArchitecture(metadata: Metadata): ModelConfig["architecture"] {
  const architecture = metadata["general.architecture"];
  if (architecture === "llama" || architecture === "qwen2") return architecture;
  throw new Error(`its architecture, ${quoted(architecture)}, is unknown to Galerne. ${SUPPORTED_MODELS}`);
}

/** The inverse of `readConfig`. */
export function configMetadata(config: ModelConfig): TypedMetadata {
  const own = {
    block_count: typed("UINT32", config.layers),
    embedding_length: typed("UINT32", config.width),
    feed_forward_length: typed("UINT32", config.feedForward),
    context_length: typed("UINT32", config.trainedContext),
    "attention.head_count": typed("UINT32", config.heads),
    "attention.head_count_kv": typed("UINT32", config.kvHeads),
    "attention.key_length": typed("UINT32", config.headSize),
    "attention.value_length": typed("UINT32", config.headSize),
    "attention.layer_norm_rms_epsilon": typed("FLOAT32", config.epsilon),
    "rope.freq_base": typed("FLOAT32", config.ropeBase),
    "rope.dimension_count": typed("UINT32", config.headSize),
  };
  return {
    "general.architecture": typed("STRING", config.architecture),
    "general.name": typed("STRING", config.name),
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [`${config.architecture}.${key}`, value])),
  };
}

/** Many GGUF files carry a folder's name or none, so the 22B model is also known by its shape, which no other has. */
export function isCodestral({ name = "", layers, width, feedForward, vocabulary }: ModelConfig): boolean {
  return (
    /codestral/i.test(name) || (layers === 56 && width === 6144 && feedForward === 16_384 && vocabulary === 32_768)
  );
}
