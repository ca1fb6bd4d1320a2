import { Batch } from "../../kernels/batch.ts";
import type { Op } from "../../kernels/dispatch.ts";
import type { Gpu } from "../../kernels/gpu.ts";
import { MAX_PREDICTIONS, type DeviceOptions } from "../device.ts";
import type { ModelFile } from "../store/model-file.ts";
import type { SequenceMemory } from "./sequence-memory.ts";
import { Weights } from "./weights.ts";

/** What a forward pass is built from. */
export interface Workbench {
  gpu: Gpu;
  file: ModelFile;
  options: DeviceOptions;
  weights: Weights;
  /** All the tokens of a step, whose ids are in `ids`. */
  batch: Batch;
  ids: GPUBuffer;
  /** The last few of them, whose logits go to `logits`. */
  predicted: Batch;
  logits: GPUBuffer;
}

/** What sets one architecture apart. */
export interface Blocks {
  body: Promise<Op>[];
  memory: SequenceMemory;
}

export function createWorkbench(gpu: Gpu, file: ModelFile, options: DeviceOptions, maxBatch: number): Workbench {
  const batch = new Batch(gpu, maxBatch);
  const predicted = new Batch(gpu, Math.min(maxBatch, MAX_PREDICTIONS));
  return {
    gpu,
    file,
    options,
    weights: new Weights(gpu, file),
    batch,
    ids: batch.activations("ids", 1),
    predicted,
    logits: predicted.activations("logits", file.config.vocabulary),
  };
}
