import type { Step } from "../device.ts";

/** Gives the next `bytes` of what was saved, and rejects if there are fewer. */
export type ReadSaved = (bytes: number) => Promise<Uint8Array>;

/**
 * What a forward pass remembers of each sequence: keys and values, or a recurrent state. The methods that `Device` also
 * has mean what they do there. `save` and `restore` may overlap the steps of other sequences.
 */
export interface SequenceMemory {
  /** Whether a sequence resumes only near its end and its marks. */
  readonly isRecurrent: boolean;
  /** The size of its buffers at present. */
  readonly bytes: number;
  resumePoint(sequence: number, position: number): number;
  fits(sequence: number, position: number, end: number): boolean;
  /** Cuts the sequence back to the step's position, notes its mark, and finds memory for its tokens. */
  reserve(step: Step): Promise<void>;
  /** Points the kernels at the step's sequence. It follows `reserve` and `Batch.set`, and may be called again. */
  prepare(step: Step): void;
  fork(source: number, target: number, length: number): Promise<void>;
  release(sequence: number): void;
  save(sequence: number, length: number): AsyncIterable<Uint8Array>;
  restore(sequence: number, length: number, read: ReadSaved): Promise<void>;
}
