import type { ModelConfig } from "../../engine/store/model-config.ts";
import { storedBytes } from "../../kernels/formats/formats.ts";
import { seededLayout, type SeededModel } from "../seeded/model.ts";

/** Taken from the file's layout, so that neither engine's padding counts in its favour. */
export function weightBytes(model: SeededModel, names: RegExp = /./): number {
  return seededLayout(model)
    .entries()
    .filter(([name]) => names.test(name))
    .reduce((sum, [, { format, rows, columns }]) => sum + storedBytes(format, rows * columns), 0);
}

/**
 * The weights that a step of `tokens` must read: not an embedding table unless it is also the head, and of the experts
 * as many as tokens that pick at random would reach.
 */
export function streamedBytes(model: SeededModel, tokens: number): number {
  const { config, tied } = model;
  const experts = config.architecture === "mamba2" ? undefined : config.experts;
  const unpicked = experts ? (1 - experts.used / experts.count) ** tokens : 0;
  return weightBytes(model) - (tied ? 0 : weightBytes(model, /^token_embd/)) - unpicked * weightBytes(model, /_exps/);
}

/** What a step must read of a sequence of `length`: keys and values in f16, which both engines use, or a state in f32. */
export function sequenceBytes(config: ModelConfig, length: number): number {
  if (config.architecture === "mamba2") return 4 * config.layers * config.inner * config.stateSize;
  const { layers, kvHeads, headSize, window = length } = config;
  return 4 * layers * kvHeads * headSize * Math.min(length, window);
}
