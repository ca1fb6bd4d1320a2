import type { Op } from "../../kernels/dispatch.ts";
import { addTo } from "../../kernels/linear/epilogue.ts";
import { linear, type Linear } from "../../kernels/linear/linear.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { halfPairedRow, pairHalves } from "../../kernels/row-order.ts";
import { readFloats } from "../store/floats.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import { dense, mixture } from "./feed-forward.ts";
import { PagedCache } from "./paged/paged-cache.ts";
import type { Blocks, Workbench } from "./workbench.ts";

/** Every transformer: pre-norm blocks of rotary grouped-query attention, then SwiGLU or a mixture of experts. */
export async function llama(bench: Workbench, config: TransformerConfig, x: GPUBuffer): Promise<Blocks> {
  const { gpu, file, weights, batch } = bench;
  const memory = await PagedCache.create(bench, config);
  const { attention } = memory;
  const feedForward = (config.experts ? mixture : dense)(bench, config, x);
  const project = (layer: Linear): Promise<Op> => linear(gpu, batch, layer);

  const body: Promise<Op>[] = [];
  for (let layer = 0; layer < config.layers; layer++) {
    const block = `blk.${layer}.`;
    const tensor = (name: string): RowSource => file.tensor(`${block}${name}.weight`);

    const qkv = stackQkv(bench, config, block);
    body.push(
      project({
        input: x,
        norm: weights.norm(`${block}attn_norm.weight`),
        matrix: qkv.matrix,
        epilogue: attention.rope(qkv.bias),
      }),
      Promise.resolve(attention.over(layer)),
      project({ input: attention.output, matrix: weights.matrix("out", tensor("attn_output")), epilogue: addTo(x) }),
      ...feedForward(block),
    );
  }
  return { body, memory };
}

/**
 * The three projections as one. The kernels rotate neighbouring dimensions, as `llama` files store them, whereas
 * `qwen2` rotates j with j + headSize / 2. Reordering queries and keys alike leaves their products unchanged.
 */
function stackQkv(
  { file, weights }: Workbench,
  { architecture, headSize }: TransformerConfig,
  block: string,
): Pick<Linear, "matrix"> & { bias: GPUBuffer } {
  const projections = ["q", "k", "v"].map((letter) => ({
    weight: file.tensor(`${block}attn_${letter}.weight`),
    bias: `${block}attn_${letter}.bias`,
    reordered: architecture === "qwen2" && letter !== "v",
  }));

  const sources = projections.map(({ weight, reordered }) => (reordered ? pairHalves(weight, headSize) : weight));
  const matrix = weights.matrix("qkv", ...sources);
  const bias = weights.vector("qkv bias", matrix.rows, async () => {
    const stacked: number[] = [];
    for (const { weight, bias, reordered } of projections) {
      const values = file.has(bias) ? await readFloats(file.tensor(bias)) : new Float32Array(weight.rows);
      for (const row of values.keys()) stacked.push(values[reordered ? halfPairedRow(row, headSize) : row]!);
    }
    return Float32Array.from(stacked);
  });
  return { matrix, bias };
}
