import { SLAB_POSITIONS } from "../../kernels/attention/slabs.ts";
import { WORK_PER_SUBMIT } from "../../kernels/dispatch.ts";
import { MAX_PREDICTIONS } from "../device.ts";
import type { ModelConfig, TransformerConfig } from "../store/model-config.ts";
import { llama } from "./llama.ts";
import type { ForwardPass, Workbench } from "./workbench.ts";

export function forwardPass(bench: Workbench): Promise<ForwardPass> {
  return llama(bench);
}

/** A submit cannot be shorter than one dispatch, so the batch is what keeps the largest dispatch from the watchdog. */
export function batchLimit(config: ModelConfig, context: number): number {
  const { width, feedForward, heads, headSize } = config as TransformerConfig;
  const workPerToken = 2 * Math.max(width * feedForward, Math.min(context, SLAB_POSITIONS) * heads * headSize);
  const tokens = 2 ** Math.floor(Math.log2((4 * WORK_PER_SUBMIT) / workPerToken));
  return Math.min(512, Math.max(MAX_PREDICTIONS, tokens));
}
