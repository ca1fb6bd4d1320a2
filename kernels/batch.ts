import type { Gpu } from "./gpu.ts";

export interface BatchShape {
  tokens: number;
  /** The first token's position in its sequence. */
  position: number;
  /** The input row of the first token, for a pass that covers only the end of an earlier one. */
  inputStart: number;
}

/** What changes from one pass to the next. Kernels read it from a uniform, so their bind groups never change. */
export class Batch {
  readonly buffer: GPUBuffer;
  shape: BatchShape = { tokens: 0, position: 0, inputStart: 0 };

  constructor(
    private readonly gpu: Gpu,
    readonly maxTokens: number,
  ) {
    this.buffer = gpu.uniform("batch");
  }

  set({ tokens, position = 0, inputStart = 0 }: Partial<BatchShape> & { tokens: number }): void {
    this.shape = { tokens, position, inputStart };
    this.gpu.write(this.buffer, Uint32Array.of(tokens, position, inputStart));
  }

  /** A buffer of `width` floats for each token. */
  activations(label: string, width: number): GPUBuffer {
    return this.gpu.storage(label, this.maxTokens * width * 4);
  }
}
