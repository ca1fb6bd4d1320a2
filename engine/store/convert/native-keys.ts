import { z } from "zod";
import { refuseFeatures } from "../gguf-keys.ts";

/** The first models' files state no context. All of them had this one. */
const EARLY_CONTEXT = 32_768;

const window = z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)]).nullable();
const original = z.object({ original_max_position_embeddings: z.number() });

/** Mistral's params.json. Values that are only renamed are checked under their new names. */
export const nativeKeys = z.looseObject({
  // A list repeats over the layers.
  sliding_window: z.union([window.transform((size) => [size]), z.array(window)]).default([null]),
  moe: z.looseObject({}).nullish(),
  yarn: original
    .extend({ factor: z.number(), beta: z.number(), alpha: z.number(), apply_scale: z.boolean().default(true) })
    .nullish(),
  llama_4_scaling: original.extend({ beta: z.number() }).nullish(),
  quantization: z.looseObject({}).nullish(),
});

/** What config.json would say of the same model. */
export function toTransformersKeys(keys: z.infer<typeof nativeKeys>): { model_type: string; [key: string]: unknown } {
  const { moe, yarn, llama_4_scaling: queryScaling, quantization } = keys;
  const common = {
    num_hidden_layers: keys.n_layers,
    hidden_size: keys.dim,
    vocab_size: keys.vocab_size,
    tie_word_embeddings: keys.tied_embeddings ?? keys.tie_embeddings,
    quantization_config: quantization && { quant_method: quantization.qformat_weight === "fp8_e4m3" ? "fp8" : "other" },
  };
  if (keys.model_type === "mamba") return { ...common, model_type: "mamba2", n_groups: keys.n_groups };

  const windows = keys.sliding_window.filter((size) => size !== null);
  const contexts = new Set([yarn, queryScaling].flatMap((each) => each?.original_max_position_embeddings ?? []));
  refuseFeatures({
    "latent attention": keys.kv_lora_rank,
    "shared experts": moe?.num_shared_experts,
    "query scaling with experts": moe && queryScaling,
    "different original contexts for YaRN and for query scaling": contexts.size > 1,
  });
  const context = keys.max_position_embeddings ?? keys.max_seq_len ?? EARLY_CONTEXT;
  const isUniform = keys.sliding_window.every((size) => size === windows[0]);
  return {
    ...common,
    model_type: moe ? "mixtral" : "ministral3",
    intermediate_size: keys.hidden_dim,
    num_attention_heads: keys.n_heads,
    num_key_value_heads: keys.n_kv_heads,
    head_dim: keys.head_dim,
    rms_norm_eps: keys.norm_eps,
    max_position_embeddings: isUniform ? context : Math.min(Number(context), ...windows),
    sliding_window: isUniform ? windows[0] : null,
    num_local_experts: moe?.num_experts,
    num_experts_per_tok: moe?.num_experts_per_tok,
    rope_parameters: {
      // Only Mistral 7B v0.1, the one dense model with a window and no base in its file, has the lower base.
      rope_theta: keys.rope_theta ?? (windows.length > 0 && !moe ? 1e4 : 1e6),
      original_max_position_embeddings: [...contexts][0],
      llama_4_scaling_beta: queryScaling?.beta,
      ...(yarn && {
        rope_type: "yarn",
        factor: yarn.factor,
        beta_fast: yarn.beta,
        beta_slow: yarn.alpha,
        attention_factor: yarn.apply_scale ? undefined : 1,
      }),
    },
  };
}
