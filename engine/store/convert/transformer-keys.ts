import { z } from "zod";
import { quoted, refuseFeatures } from "../gguf-keys.ts";
import type { TransformerConfig } from "../model-config.ts";
import { yarnGain } from "../rope-scaling.ts";

const size = z.uint32().positive();
const positive = z.number().positive().nullish();
const nonnegative = z.number().nonnegative().nullish();

const ropeKeys = z.looseObject({
  rope_type: z.string().nullish(),
  type: z.string().nullish(),
  rope_theta: positive,
  factor: positive,
  original_max_position_embeddings: size.nullish(),
  beta_fast: nonnegative,
  beta_slow: nonnegative,
  mscale: nonnegative,
  mscale_all_dim: nonnegative,
  attention_factor: positive,
  llama_4_scaling_beta: nonnegative,
});
type RopeKeys = z.infer<typeof ropeKeys>;

/** A transformer's config.json. What it leaves out has the default that transformers gives it. */
export const transformerKeys = z
  .object({
    model_type: z.string(),
    num_hidden_layers: size,
    hidden_size: size,
    intermediate_size: size,
    num_attention_heads: size,
    num_key_value_heads: size.nullish(),
    head_dim: size.nullish(),
    vocab_size: size.max(2 ** 20),
    max_position_embeddings: size,
    rms_norm_eps: positive,
    hidden_act: z.string().default("silu"),
    attention_bias: z.boolean().nullish(),
    mlp_bias: z.boolean().nullish(),
    rope_theta: positive,
    rope_scaling: ropeKeys.nullish(),
    // Where transformers 5 keeps both the base and the scaling.
    rope_parameters: ropeKeys.nullish(),
    partial_rotary_factor: z.number().nullish(),
    sliding_window: z.uint32().nullish(),
    use_sliding_window: z.boolean().nullish(),
    max_window_layers: z.int().default(28),
    layer_types: z.array(z.string()).nullish(),
    num_local_experts: size.default(8),
    num_experts_per_tok: size.default(2),
  })
  .refine(
    (keys) => keys.model_type !== "ministral3" || (keys.rope_parameters ?? keys.rope_scaling),
    "RoPE's parameters",
  );
type Keys = z.infer<typeof transformerKeys>;

export function toTransformerConfig(keys: Keys): TransformerConfig {
  const { model_type: family } = keys;
  const rope: RopeKeys = { ...keys.rope_scaling, ...keys.rope_parameters };
  const scaling = rope.rope_type ?? rope.type ?? "default";
  refuseFeatures({
    [`${quoted(scaling)} RoPE scaling`]: scaling !== "default" && scaling !== "yarn",
    "YaRN without a factor above 1": scaling === "yarn" && !(rope.factor && rope.factor > 1),
    "YaRN with an unrounded ramp": rope.truncate === false,
    "RoPE that differs between layers": "full_attention" in rope || "sliding_attention" in rope,
    "RoPE over part of a head": [keys, rope].some((each) => (each.partial_rotary_factor ?? 1) !== 1),
    [`the activation ${quoted(keys.hidden_act)}`]: !["silu", "swish"].includes(keys.hidden_act),
    "a bias on the attention's output": family === "llama" && keys.attention_bias,
    "biases in its feed-forward layers": family === "llama" && keys.mlp_bias,
  });

  const originalContext = rope.original_max_position_embeddings ?? keys.max_position_embeddings;
  const beta = family === "ministral3" && rope.llama_4_scaling_beta;
  const isNewer = family === "mixtral" || family === "ministral3";
  return {
    architecture: family === "qwen2" ? "qwen2" : scaling === "yarn" || beta ? "mistral3" : "llama",
    layers: keys.num_hidden_layers,
    width: keys.hidden_size,
    feedForward: keys.intermediate_size,
    heads: keys.num_attention_heads,
    kvHeads: keys.num_key_value_heads ?? keys.num_attention_heads,
    headSize: keys.head_dim ?? Math.floor(keys.hidden_size / keys.num_attention_heads),
    vocabulary: keys.vocab_size,
    epsilon: keys.rms_norm_eps ?? (isNewer ? 1e-5 : 1e-6),
    ropeBase: rope.rope_theta ?? keys.rope_theta ?? (isNewer ? 1e6 : 1e4),
    ...reach(keys),
    yarn: scaling === "yarn" ? toYarn(rope, rope.factor!, originalContext) : undefined,
    queryScaling: beta ? { beta, originalContext } : undefined,
    experts: family === "mixtral" ? { count: keys.num_local_experts, used: keys.num_experts_per_tok } : undefined,
  };
}

function toYarn(rope: RopeKeys, factor: number, originalContext: number): TransformerConfig["yarn"] {
  const { mscale, mscale_all_dim } = rope;
  const gain = mscale && mscale_all_dim ? yarnGain(factor, mscale_all_dim, mscale) : yarnGain(factor, 0);
  const [betaFast, betaSlow] = [rope.beta_fast || 32, rope.beta_slow || 1];
  return { factor, originalContext, betaFast, betaSlow, gain: rope.attention_factor ?? gain };
}

/** Our window is on every layer or on none. Where only some have it, the context stops at one window's length. */
function reach(keys: Keys): Pick<TransformerConfig, "window" | "trainedContext"> {
  const { model_type: family, num_hidden_layers: layers, max_position_embeddings: trainedContext } = keys;
  const byDefault = family === "mixtral" || family === "ministral3" ? null : 4096;
  const window = keys.sliding_window === undefined ? byDefault : keys.sliding_window;
  const sliding =
    keys.layer_types?.filter((type) => type === "sliding_attention").length ??
    (family === "qwen2" ? layers - keys.max_window_layers : layers);
  // Qwen's configs name a window even when no layer uses it.
  const unused = family === "llama" || (family === "qwen2" && !keys.use_sliding_window) || sliding <= 0;
  if (!window || unused) return { trainedContext };
  return sliding >= layers ? { window, trainedContext } : { trainedContext: Math.min(window, trainedContext) };
}
