import type { Op } from "../../kernels/dispatch.ts";
import { embed } from "../../kernels/embed/embed.ts";
import { addTo, storeTo } from "../../kernels/linear/epilogue.ts";
import { linear, type Linear } from "../../kernels/linear/linear.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { halfPairedRow, pairHalves } from "../../kernels/row-order.ts";
import { readFloats } from "../store/floats.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import { dense, mixture } from "./feed-forward.ts";
import { PagedCache } from "./paged/paged-cache.ts";
import type { ForwardPass, Workbench } from "./workbench.ts";

/** The `llama` and `qwen2` architectures: a pre-norm decoder with rotary grouped-query attention and SwiGLU. */
export async function llama(bench: Workbench): Promise<ForwardPass> {
  const { gpu, file, weights, batch } = bench;
  const config = file.config as TransformerConfig;
  const { layers, width } = config;
  const memory = await PagedCache.create(bench, config);
  const { attention } = memory;
  const x = batch.activations("residual", width);
  const feedForward = (config.experts ? mixture : dense)(bench, config, x);
  const project = (layer: Linear): Promise<Op> => linear(gpu, batch, layer);

  const embedding = weights.matrix("embedding", file.tensor("token_embd.weight"));
  const body = [embed(gpu, batch, embedding, bench.ids, x)];

  for (let layer = 0; layer < layers; layer++) {
    const block = `blk.${layer}.`;
    const tensor = (name: string): RowSource => file.tensor(`${block}${name}.weight`);

    const qkv = stackQkv(bench, block);
    body.push(
      project({
        input: x,
        norm: weights.norm(`${block}attn_norm.weight`),
        matrix: qkv.matrix,
        epilogue: attention.rope(qkv.bias),
      }),
      Promise.resolve(attention.over(layer)),
      project({ input: attention.output, matrix: weights.matrix("out", tensor("attn_output")), epilogue: addTo(x) }),
    );
    body.push(...feedForward(block));
  }

  const head = linear(gpu, bench.predicted, {
    input: x,
    norm: weights.norm("output_norm.weight"),
    matrix: file.has("output.weight") ? weights.matrix("head", file.tensor("output.weight")) : embedding,
    epilogue: storeTo(bench.logits),
  });
  return { body, head, memory };
}

/**
 * The three projections as one. The kernels rotate neighbouring dimensions, as `llama` files store them, whereas
 * `qwen2` rotates j with j + headSize / 2. Reordering queries and keys alike leaves their products unchanged.
 */
function stackQkv({ file, weights }: Workbench, block: string): Pick<Linear, "matrix"> & { bias: GPUBuffer } {
  const { architecture, headSize } = file.config as TransformerConfig;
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
