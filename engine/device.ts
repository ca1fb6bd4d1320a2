import type { Choice, Prediction, Sampling } from "../kernels/sample/sampler.ts";

export type { Choice, Prediction, Sampling };

export interface DeviceOptions {
  /** Positions in each sequence. */
  context: number;
  sequences: number;
}

/** The most positions whose next token one step can give. */
export const MAX_PREDICTIONS = 32;

export interface Step {
  sequence: number;
  /** Where the first token goes. The sequence is cut back to this length first. */
  position: number;
  tokens: readonly number[];
  /** For how many of the last tokens the next one is wanted. */
  predictions: number;
  sampling?: Sampling;
  /** Asks that `position` stay a resume point, until the next mark of this kind or a cut before it. */
  mark?: Mark;
}

/** Why a later step may start at a position again: the next prompt may differ from there on, or a draft may be wrong. */
export type Mark = "prompt" | "draft";

export function damagedModel(path: string): Error {
  return new Error(`${path} gives results that are not numbers. The file may be damaged: download it again.`);
}

/** A loaded model. Scheduling, caching and healing sit above this, so that they are written once for all devices. */
export interface Device {
  readonly options: DeviceOptions;
  /** The most tokens in one step. */
  readonly maxBatch: number;
  /** The fewest tokens that are worth a step of prefill. */
  readonly efficientBatch: number;
  /** Why the device can no longer be used, once that is so. */
  readonly failure?: Error;
  /** Runs one step. Steps must not overlap. */
  run(step: Step): Promise<Prediction[]>;
  dispose(): Promise<void>;
}
