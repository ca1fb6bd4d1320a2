import type { MambaConfig, ModelConfig, TransformerConfig } from "./model-config.ts";

export interface TensorShape {
  rows: number;
  columns: number;
  /** GGUF's dimensions, innermost first, where they are other than the columns and the rows. */
  shape?: number[];
  optional?: boolean;
}

/**
 * Every tensor that a model of this shape may have, as llama.cpp names and stores it today. A tensor that is never
 * quantized and multiplies no vector, such as a norm's gains, is a single row.
 */
export function tensorLayout(config: ModelConfig): Map<string, TensorShape> {
  const { layers, width, vocabulary } = config;
  const layout = new Map<string, TensorShape>([
    ["token_embd.weight", { rows: vocabulary, columns: width }],
    ["output_norm.weight", flat(width)],
    ["output.weight", { rows: vocabulary, columns: width, optional: true }],
  ]);
  const isMamba = config.architecture === "mamba2";
  if (!isMamba) layout.set("rope_freqs.weight", { ...flat(config.headSize / 2), optional: true });
  const block = Object.entries(isMamba ? mambaBlock(config) : { ...attention(config), ...feedForward(config) });
  for (let layer = 0; layer < layers; layer++) {
    for (const [name, shape] of block) layout.set(`blk.${layer}.${name}`, shape);
  }
  return layout;
}

function attention({ width, heads, kvHeads, headSize }: TransformerConfig): Record<string, TensorShape> {
  const [queries, keys] = [heads * headSize, kvHeads * headSize];
  return {
    "attn_norm.weight": flat(width),
    "attn_q.weight": { rows: queries, columns: width },
    "attn_k.weight": { rows: keys, columns: width },
    "attn_v.weight": { rows: keys, columns: width },
    "attn_q.bias": { ...flat(queries), optional: true },
    "attn_k.bias": { ...flat(keys), optional: true },
    "attn_v.bias": { ...flat(keys), optional: true },
    "attn_output.weight": { rows: width, columns: queries },
  };
}

function feedForward({ width, feedForward: hidden, experts }: TransformerConfig): Record<string, TensorShape> {
  const matrix = (name: string, rows: number, columns: number): Record<string, TensorShape> =>
    experts
      ? { [`${name}_exps.weight`]: { rows: experts.count * rows, columns, shape: [columns, rows, experts.count] } }
      : { [`${name}.weight`]: { rows, columns } };
  return {
    "ffn_norm.weight": flat(width),
    ...(experts && { "ffn_gate_inp.weight": { rows: experts.count, columns: width } }),
    ...matrix("ffn_gate", hidden, width),
    ...matrix("ffn_up", hidden, width),
    ...matrix("ffn_down", width, hidden),
  };
}

function mambaBlock({ width, inner, heads, stateSize, groups, convWidth }: MambaConfig): Record<string, TensorShape> {
  const channels = inner + 2 * groups * stateSize;
  return {
    "attn_norm.weight": flat(width),
    // Its rows give z, then x, B and C, which are the convolution's channels, then dt.
    "ssm_in.weight": { rows: inner + channels + heads, columns: width },
    // Each channel's taps lie together, the oldest token's first.
    "ssm_conv1d.weight": flat(convWidth, channels),
    "ssm_conv1d.bias": flat(channels),
    "ssm_dt.bias": flat(heads),
    // Holds -exp(A_log).
    ssm_a: flat(1, heads),
    ssm_d: flat(1, heads),
    "ssm_norm.weight": flat(inner / groups, groups),
    "ssm_out.weight": { rows: width, columns: inner },
  };
}

function flat(...shape: number[]): TensorShape {
  return { rows: 1, columns: shape.reduce((a, b) => a * b), shape };
}
