import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { SUPPORTED_MODELS } from "../gguf-keys.ts";
import { configMetadata, readConfig, type TransformerConfig } from "../model-config.ts";
import { CONFIG } from "./checkpoint-files.ts";
import { parseJson } from "./json-file.ts";

export interface CheckpointConfig {
  config: TransformerConfig;
  /** Whether the embedding also serves as the output matrix. */
  tied: boolean;
  bos?: number;
  eos?: number;
}

/** By `model_type`. */
const FAMILIES = new Map<string, { architecture: TransformerConfig["architecture"]; modelClass: string }>([
  ["llama", { architecture: "llama", modelClass: "LlamaForCausalLM" }],
  ["mistral", { architecture: "llama", modelClass: "MistralForCausalLM" }],
  ["qwen2", { architecture: "qwen2", modelClass: "Qwen2ForCausalLM" }],
]);

const size = z.uint32().positive();
const tokenId = z.union([z.int(), z.array(z.int()).transform((ids) => ids[0])]).nullish();
const rope = z.looseObject({ rope_theta: z.number().positive().nullish() }).nullish();

/** The defaults are those of transformers. */
const configKeys = z.object({
  model_type: z.string(),
  architectures: z.array(z.string()).nullish(),
  _name_or_path: z.string().catch(""),
  num_hidden_layers: size,
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  vocab_size: size.max(2 ** 20),
  max_position_embeddings: size,
  rms_norm_eps: z.number().positive().default(1e-6),
  hidden_act: z.string().default("silu"),
  attention_bias: z.boolean().nullish(),
  mlp_bias: z.boolean().nullish(),
  tie_word_embeddings: z.boolean().default(false),
  rope_theta: z.number().positive().default(10_000),
  rope_scaling: rope,
  // Where transformers 5 keeps both the base and the scaling.
  rope_parameters: rope,
  partial_rotary_factor: z.number().nullish(),
  sliding_window: z.uint32().nullable().default(4096),
  use_sliding_window: z.boolean().nullish(),
  max_window_layers: z.int().default(28),
  layer_types: z.array(z.string()).nullish(),
  quantization_config: z.unknown().optional(),
  // MLX's spelling.
  quantization: z.unknown().optional(),
  bos_token_id: tokenId,
  eos_token_id: tokenId,
});
type ConfigKeys = z.infer<typeof configKeys>;

/** Reads config.json, and refuses any model that the forward pass would get wrong. */
export async function readCheckpointConfig(folder: string): Promise<CheckpointConfig> {
  const json = await readFile(join(folder, CONFIG));
  // First, since a foreign model names its sizes differently, and its architecture is the better reason.
  const architecture = architectureOf(
    parseJson(configKeys.pick({ model_type: true, architectures: true }), json, CONFIG),
  );
  const keys = parseJson(configKeys, json, CONFIG);
  refuseUnsupported(keys);

  const metadata = configMetadata({
    architecture,
    // Only a repository's id: anything else there is a path on the machine that saved the model.
    name: /^\w[\w.-]*\/([\w.-]+)$/.exec(keys._name_or_path)?.[1],
    layers: keys.num_hidden_layers,
    width: keys.hidden_size,
    feedForward: keys.intermediate_size,
    heads: keys.num_attention_heads,
    kvHeads: keys.num_key_value_heads ?? keys.num_attention_heads,
    headSize: keys.head_dim ?? Math.floor(keys.hidden_size / keys.num_attention_heads),
    vocabulary: keys.vocab_size,
    epsilon: Math.fround(keys.rms_norm_eps),
    ropeBase: Math.fround(keys.rope_parameters?.rope_theta ?? keys.rope_scaling?.rope_theta ?? keys.rope_theta),
    // Our attention has no window, and within one window's length that makes no difference.
    trainedContext: Math.min(keys.max_position_embeddings, activeWindow(keys) || Infinity),
  });
  // Read back as a GGUF file's would be, to meet the same refusals.
  const values = Object.entries(metadata).map(([key, { value }]) => [key, value] as const);
  return {
    config: readConfig(Object.fromEntries(values), keys.vocab_size) as TransformerConfig,
    tied: keys.tie_word_embeddings,
    bos: keys.bos_token_id ?? undefined,
    eos: keys.eos_token_id ?? undefined,
  };
}

function architectureOf(keys: Pick<ConfigKeys, "model_type" | "architectures">): TransformerConfig["architecture"] {
  const family = FAMILIES.get(keys.model_type);
  // Classifiers and embedding models share a `model_type` with the models that write text.
  const otherClass = keys.architectures?.find((name) => name.toLowerCase() !== family?.modelClass.toLowerCase());
  if (family && otherClass === undefined) return family.architecture;
  const name = family ? otherClass : keys.model_type;
  throw new Error(`its architecture, "${name}", is unknown to Galerne. ${SUPPORTED_MODELS}`);
}

function refuseUnsupported(keys: ConfigKeys): void {
  if (keys.quantization_config || keys.quantization) {
    throw new Error("its weights are quantized already. Choose the original model, or a GGUF file of it");
  }
  const ropes = [keys.rope_scaling ?? {}, keys.rope_parameters ?? {}];
  const unsupported = Object.entries({
    "RoPE scaling": ropes.some((rope) => (rope.rope_type ?? rope.type ?? "default") !== "default"),
    "RoPE that differs between layers": ropes.some((rope) => "full_attention" in rope || "sliding_attention" in rope),
    "RoPE over part of a head": [keys, ...ropes].some((rope) => (rope.partial_rotary_factor ?? 1) !== 1),
    [`the activation "${keys.hidden_act}"`]: !["silu", "swish"].includes(keys.hidden_act),
    "a bias on the attention's output": keys.model_type === "llama" && keys.attention_bias,
    "biases in its feed-forward layers": keys.model_type === "llama" && keys.mlp_bias,
  }).find(([, applies]) => applies);
  if (unsupported) throw new Error(`it uses ${unsupported[0]}, which Galerne does not support. ${SUPPORTED_MODELS}`);
}

/** The sliding window, if any layer uses it. Qwen's configs name one even when none does. */
function activeWindow(keys: ConfigKeys): number | null {
  const someLayerSlides =
    keys.layer_types?.includes("sliding_attention") ?? keys.max_window_layers < keys.num_hidden_layers;
  const active =
    keys.model_type === "mistral" || (keys.model_type === "qwen2" && keys.use_sliding_window && someLayerSlides);
  return active ? keys.sliding_window : null;
}
