// The part of node-llama-cpp's native addon that a step needs. Its public wrapper allocates a vocabulary-sized sampler
// for each step, makes native calls for each token of a mask, and cannot put an end token in one. These members are
// internal to the library, so its version is pinned, and the device's tests use every one of them.
import type { LlamaContext, LlamaModel } from "node-llama-cpp";

export interface SamplerConfig {
  temperature: number;
  /** 0 keeps every token. */
  topK: number;
  seed: number;
  tokenBiasKeys: Uint32Array;
  tokenBiasValues: Float32Array;
}

export interface AddonSampler {
  applyConfig(config: SamplerConfig): void;
  dispose(): void;
}

/** A copy of a sequence's recurrent state, in memory. */
export interface AddonCheckpoint {
  init(context: AddonContext, sequence: number): Promise<void>;
  dispose(): void;
}

export interface AddonContext {
  /** An `end` of -1 stands for the end of the sequence. */
  removeTokenCellsFromSequence(sequence: number, start: number, end: number): boolean;
  setThreads(count: number): void;
  initBatch(size: number): void;
  /** Gives the row of logits for each index in `predicted`. */
  addToBatch(sequence: number, position: number, tokens: Uint32Array, predicted: Uint32Array): Uint32Array;
  decodeBatch(): Promise<void>;
  /** The logits come as a token, its logit, the next token and so on, the highest first. */
  sampleToken(
    row: number,
    sampler: AddonSampler,
    probabilities: false,
    confidence: false,
    logits: [tokens: number[], highest: boolean, lowest: boolean, drawn: boolean, top: number],
  ): Promise<[drawn: number, probabilities: unknown, confidence: unknown, logits: number[]]>;
  /** Also cuts off what follows position `last`. */
  restoreCheckpoint(checkpoint: AddonCheckpoint, last: number, sequence: number): Promise<boolean>;
  saveSequenceStateToFile(path: string, sequence: number, tokens: Uint32Array): Promise<number>;
  loadSequenceStateFromFile(path: string, sequence: number, mostTokens: number): Promise<Uint32Array>;
}

interface ModelInternals {
  _model: unknown;
  _llama: {
    _bindings: {
      AddonSampler: new (model: unknown) => AddonSampler;
      AddonContextSequenceCheckpoint: new () => AddonCheckpoint;
    };
  };
}

export function addonContext(context: LlamaContext): AddonContext {
  return (context as unknown as { _ctx: AddonContext })._ctx;
}

export function addonSampler(model: LlamaModel): AddonSampler {
  const { _llama, _model } = model as unknown as ModelInternals;
  return new _llama._bindings.AddonSampler(_model);
}

export function addonCheckpoint(model: LlamaModel): AddonCheckpoint {
  return new (model as unknown as ModelInternals)._llama._bindings.AddonContextSequenceCheckpoint();
}
