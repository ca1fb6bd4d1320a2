/** Rewrites, in order, from the names in either layout to GGUF's, with a tensor for each expert. */
const RENAMES: [RegExp, string][] = [
  [/^((model|language_model|backbone)\.)+/, ""],
  [/^(embed_tokens|tok_embeddings|embeddings?)\./, "token_embd."],
  [/^norm(_f)?\./, "output_norm."],
  [/^lm_head\./, "output."],
  [/^layers\./, "blk."],
  [/(?<=\d\.)(input_layernorm|attention_norm|norm)\./, "attn_norm."],
  [/post_attention_layernorm/, "ffn_norm"],
  [/self_attn\.o_proj|attention\.wo/, "attn_output"],
  [/self_attn\.([qkv])_proj|attention\.w([qkv])/, "attn_$1$2"],
  [/(block_sparse_moe|feed_forward)\.gate\./, "ffn_gate_inp."],
  [/(?:block_sparse_moe|feed_forward)\.experts\.(\d+)\.(w\d)/, "feed_forward.$2.$1"],
  [/mlp\.gate_proj|feed_forward\.w1/, "ffn_gate"],
  [/mlp\.down_proj|feed_forward\.w2/, "ffn_down"],
  [/mlp\.up_proj|feed_forward\.w3/, "ffn_up"],
  [/mixer\.(?:(in|out)_proj|(conv1d|norm))/, "ssm_$1$2"],
  [/mixer\.dt_bias/, "ssm_dt.bias"],
  [/mixer\.A_log/, "ssm_a"],
  [/mixer\.D/, "ssm_d"],
  [/\.(weight_scale(_inv)?|qscale_weight)$/, ".scale"],
];

const VISION =
  /^(model\.)?(vision_tower|multi_modal_projector|vision_encoder|vision_language_adapter|patch_merger|pre_mm_projector_norm)\./;
/** RoPE's frequencies follow from the config, and we never round activations to FP8. */
const NEEDLESS = /\.(rotary_emb\.inv_freq|activation_scale|input_scale|qscale_act)$/;

/** Undefined for a tensor that the text model does without. An FP8 weight's scale ends in `.scale`. */
export function ggufName(stored: string): string | undefined {
  if (VISION.test(stored) || NEEDLESS.test(stored)) return undefined;
  return RENAMES.reduce((name, [pattern, replacement]) => name.replace(pattern, replacement), stored);
}
