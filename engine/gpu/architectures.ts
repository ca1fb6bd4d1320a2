import { SLAB_POSITIONS } from "../../kernels/attention/slabs.ts";
import { WORK_PER_SUBMIT, type Op } from "../../kernels/dispatch.ts";
import { embed } from "../../kernels/embed/embed.ts";
import { storeTo } from "../../kernels/linear/epilogue.ts";
import { linear } from "../../kernels/linear/linear.ts";
import type { ModelConfig } from "../store/model-config.ts";
import { llama } from "./llama.ts";
import { mamba } from "./mamba.ts";
import type { Blocks, Workbench } from "./workbench.ts";

/** Every architecture is an embedding, blocks that add to the residual stream `x`, and a head. */
export async function forwardPass(bench: Workbench): Promise<Blocks & { head: Promise<Op> }> {
  const { gpu, file, weights, batch } = bench;
  const { config } = file;
  const x = batch.activations("residual", config.width);
  const embedding = weights.matrix("embedding", file.tensor("token_embd.weight"));
  const { body, memory } = config.architecture === "mamba2" ? mamba(bench, config, x) : await llama(bench, config, x);
  const head = linear(gpu, bench.predicted, {
    input: x,
    norm: weights.norm("output_norm.weight"),
    matrix: file.has("output.weight") ? weights.matrix("head", file.tensor("output.weight")) : embedding,
    epilogue: storeTo(bench.logits),
  });
  return { body: [embed(gpu, batch, embedding, bench.ids, x), ...body], head, memory };
}

const BATCH = { least: 32, most: 512 };

/** A submit cannot be shorter than one dispatch, so the batch is what keeps the largest dispatch from the watchdog. */
export function batchLimit(config: ModelConfig, context: number): number {
  const tokens = 2 ** Math.floor(Math.log2((4 * WORK_PER_SUBMIT) / largestWorkPerToken(config, context)));
  return Math.min(BATCH.most, Math.max(BATCH.least, tokens));
}

function largestWorkPerToken(config: ModelConfig, context: number): number {
  if (config.architecture === "mamba2") return 2 * config.width * (config.inner + config.groups * config.stateSize);
  const { width, feedForward, heads, headSize, experts } = config;
  return 2 * Math.max((experts?.used ?? 1) * width * feedForward, Math.min(context, SLAB_POSITIONS) * heads * headSize);
}
