import { z } from "zod";
import { quoted, SUPPORTED_MODELS } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";
import { mambaKeys, readMambaConfig } from "./mamba-config.ts";
import { readTransformerConfig, transformerKeys } from "./transformer-config.ts";

export type ModelConfig = TransformerConfig | MambaConfig;

interface CommonConfig {
  /** What the file calls itself, which is not its file name. */
  name?: string;
  layers: number;
  width: number;
  vocabulary: number;
  epsilon: number;
  trainedContext: number;
}

export interface TransformerConfig extends CommonConfig {
  /** `mistral3` is `llama` under a name for which llama.cpp reads all of YaRN's settings. */
  architecture: "llama" | "qwen2" | "mistral3";
  /** Of each expert, if there are experts. */
  feedForward: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  ropeBase: number;
  /** A token attends to this many tokens at most, itself included. */
  window?: number;
  yarn?: Yarn;
  /** After RoPE, queries are multiplied by 1 + beta * ln(1 + floor(position / originalContext)). */
  queryScaling?: { beta: number; originalContext: number };
  experts?: { count: number; used: number };
}

export interface Yarn {
  factor: number;
  originalContext: number;
  betaFast: number;
  betaSlow: number;
  /** Multiplies RoPE's cosines and sines, for queries and keys alike. */
  gain: number;
}

export interface MambaConfig extends CommonConfig {
  architecture: "mamba2";
  /** The width within a block, which the heads share equally. */
  inner: number;
  heads: number;
  stateSize: number;
  /** Each group is a run of neighbouring heads, which share B, C and a norm. */
  groups: number;
  convWidth: number;
}

const architectures = z.enum(["llama", "qwen2", "mistral3", "mamba2"]);

/** Reads a model's shape from GGUF metadata, and refuses any model that the forward pass would get wrong. */
export function readConfig(metadata: Metadata, vocabulary: number): ModelConfig {
  const architecture = readArchitecture(metadata);
  const name = z.string().optional().catch(undefined).parse(metadata["general.name"]);
  return architecture === "mamba2"
    ? readMambaConfig(metadata, { name, vocabulary })
    : readTransformerConfig(metadata, { architecture, name, vocabulary });
}

export function readArchitecture(metadata: Metadata): ModelConfig["architecture"] {
  const architecture = metadata["general.architecture"];
  const known = architectures.safeParse(architecture);
  if (known.success) return known.data;
  throw new Error(`its architecture, ${quoted(architecture)}, is unknown to Galerne. ${SUPPORTED_MODELS}`);
}

/** The inverse of `readConfig`. */
export function configMetadata(config: ModelConfig): TypedMetadata {
  const own = {
    block_count: typed("UINT32", config.layers),
    embedding_length: typed("UINT32", config.width),
    context_length: typed("UINT32", config.trainedContext),
    "attention.layer_norm_rms_epsilon": typed("FLOAT32", config.epsilon),
    ...(config.architecture === "mamba2" ? mambaKeys(config) : transformerKeys(config)),
  };
  return {
    "general.architecture": typed("STRING", config.architecture),
    "general.name": typed("STRING", config.name),
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [`${config.architecture}.${key}`, value])),
  };
}

/** Many GGUF files carry a folder's name or none, so Codestral 22B and Codestral Mamba are also known by their shapes. */
export function isCodestral(config: ModelConfig): boolean {
  const { name = "", layers, width, vocabulary } = config;
  const hasShape =
    config.architecture === "mamba2"
      ? layers === 64 && width === 4096
      : layers === 56 && width === 6144 && !config.experts;
  return /codestral/i.test(name) || (hasShape && vocabulary === 32_768);
}
