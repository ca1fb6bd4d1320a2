import type { CacheType } from "../kernels/attention/cache-layout.ts";
import type { Choice, Prediction, Sampling } from "../kernels/sample/sampler.ts";

export type { CacheType, Choice, Prediction, Sampling };

export interface DeviceOptions {
  /** The most positions in a sequence. */
  context: number;
  sequences: number;
  /** The most positions that all the sequences hold together. By default, each may fill the context. */
  capacity?: number;
  /** `f16` by default. */
  cacheType?: CacheType;
  /** Where a cache passes through a file. By default the system's temporary folder, which is often in memory. */
  scratchFolder?: string;
}

/** The positions that are set aside for each sequence, which is more than a completion uses. */
export const SHORT_CONTEXT = 4096;

/** The most positions whose next token one step can give. Both devices' quickest kernels work in tiles of this many. */
export const MAX_PREDICTIONS = 64;

export interface Step {
  sequence: number;
  /** Where the first token goes, which must be a resume point. The sequence is cut back to this length first. */
  position: number;
  tokens: readonly number[];
  /** For how many of the last tokens the next one is wanted. */
  predictions: number;
  sampling?: Sampling;
  /** Asks that `position` stay a resume point: a prompt's until the next one or a cut before it, a draft's for a step. */
  mark?: Mark;
}

/** Why a later step may start at a position again: the next prompt may differ from there on, or a draft may be wrong. */
export type Mark = "prompt" | "draft";

export function damagedModel(path: string): Error {
  return new Error(`${path} gives results that are not numbers. The file may be damaged: download it again.`);
}

/**
 * A loaded model. Scheduling, caching and eviction sit above this, so that they are written once for all devices.
 * Calls must not overlap, except that `save` and `restore` may overlap calls on other sequences.
 */
export interface Device {
  readonly options: DeviceOptions;
  /** The most tokens in one step. */
  readonly maxBatch: number;
  /** The fewest tokens that are worth a step of prefill. */
  readonly efficientBatch: number;
  /** Why the device can no longer be used, once that is so. */
  readonly failure?: Error;
  /** Whether a sequence is one state, which resumes only near its end and its marks. */
  readonly isRecurrent: boolean;
  /** Whether a fork goes through a file, which is neither quick enough nor private enough for completions. */
  readonly forksByCopy: boolean;
  run(step: Step): Promise<Prediction[]>;
  /**
   * The last position up to `position` at which a step can start, and 0 at worst. A window that has rolled on and a
   * recurrent state cannot be cut just anywhere. The sequence must have reached `position`.
   */
  resumePoint(sequence: number, position: number): number;
  /** Whether the capacity allows the sequence to go from `position` to `end`, with no other one released. */
  fits(sequence: number, position: number, end: number): boolean;
  /**
   * Makes `target` the first `length` tokens of `source`, where `length` is a resume point. Gives false and changes
   * nothing if that takes a copy which does not fit, or costs more than the `gain` in tokens that it saves.
   */
  fork(source: number, target: number, length: number, gain: number): Promise<boolean>;
  /** Empties a sequence, and leaves its memory to the others. */
  release(sequence: number): Promise<void>;
  /** Overwrites a file with the first `length` tokens, where `length` is a resume point. May cut off the rest. */
  save(sequence: number, length: number, path: string): Promise<void>;
  /** Fills an empty sequence from a file that starts with what `save` wrote, for this model and these options. */
  restore(sequence: number, length: number, path: string): Promise<void>;
  dispose(): Promise<void>;
}
