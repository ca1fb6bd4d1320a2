import type { ModelConfig } from "./model-config.ts";

export interface TensorShape {
  rows: number;
  columns: number;
  optional?: boolean;
}

/** Every tensor that a model of this shape may have, by its GGUF name. A vector is a single row. */
export function tensorLayout(config: ModelConfig): Map<string, TensorShape> {
  const { layers, width, feedForward, heads, kvHeads, headSize, vocabulary } = config;
  const [queries, keys] = [heads * headSize, kvHeads * headSize];
  const block: Record<string, TensorShape> = {
    "attn_norm.weight": { rows: 1, columns: width },
    "attn_q.weight": { rows: queries, columns: width },
    "attn_k.weight": { rows: keys, columns: width },
    "attn_v.weight": { rows: keys, columns: width },
    "attn_q.bias": { rows: 1, columns: queries, optional: true },
    "attn_k.bias": { rows: 1, columns: keys, optional: true },
    "attn_v.bias": { rows: 1, columns: keys, optional: true },
    "attn_output.weight": { rows: width, columns: queries },
    "ffn_norm.weight": { rows: 1, columns: width },
    "ffn_gate.weight": { rows: feedForward, columns: width },
    "ffn_up.weight": { rows: feedForward, columns: width },
    "ffn_down.weight": { rows: width, columns: feedForward },
  };

  const layout = new Map<string, TensorShape>([
    ["token_embd.weight", { rows: vocabulary, columns: width }],
    ["rope_freqs.weight", { rows: 1, columns: headSize / 2, optional: true }],
    ["output_norm.weight", { rows: 1, columns: width }],
    ["output.weight", { rows: vocabulary, columns: width, optional: true }],
  ]);
  for (let layer = 0; layer < layers; layer++) {
    for (const [name, shape] of Object.entries(block)) layout.set(`blk.${layer}.${name}`, shape);
  }
  return layout;
}
