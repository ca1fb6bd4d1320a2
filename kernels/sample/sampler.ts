import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Dispatch } from "../dispatch.ts";
import type { Gpu, Kernel } from "../gpu.ts";
import { Readback } from "../readback.ts";
import sampleSource from "./sample.wgsl";

export interface Sampling {
  /** 0, the default, takes the likeliest token. */
  temperature?: number;
  /** With the position, it fixes the draw. */
  seed?: number;
  /** If given, no other token is chosen. */
  allowed?: readonly number[];
}

/** Chooses tokens on the device, so that only four bytes a token are read back. */
export class Sampler {
  private readonly settings: GPUBuffer;
  private readonly mask: GPUBuffer;
  private readonly chosen: GPUBuffer;
  private readonly readback: Readback;
  private kernel!: Kernel;

  static async create(gpu: Gpu, batch: Batch, logits: GPUBuffer, vocabulary: number): Promise<Sampler> {
    const sampler = new Sampler(gpu, batch, vocabulary);
    const { settings, mask, chosen } = sampler;
    const shader = { sources: [batchSource, sampleSource], constants: { VOCABULARY: vocabulary } };
    sampler.kernel = await gpu.kernel("sample", shader, { batch: batch.buffer, settings, logits, mask, chosen });
    return sampler;
  }

  private constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    vocabulary: number,
  ) {
    this.settings = gpu.uniform("sampling");
    this.mask = gpu.storage("allowed tokens", vocabulary / 8);
    this.chosen = gpu.storage("chosen tokens", batch.maxTokens * 4);
    this.readback = new Readback(gpu, this.chosen);
  }

  dispatch({ temperature = 0, seed = 0, allowed }: Sampling): Dispatch {
    const settings = Uint32Array.of(0, seed, allowed ? 1 : 0);
    new Float32Array(settings.buffer)[0] = temperature;
    this.gpu.write(this.settings, settings);
    if (allowed) {
      const mask = new Uint8Array(this.mask.size);
      for (const token of allowed) mask[token >> 3]! |= 1 << (token % 8);
      this.gpu.write(this.mask, mask);
    }
    return { kernel: this.kernel, grid: [this.batch.shape.tokens], work: 0, bytes: 0 };
  }

  /** The tokens that the last dispatch chose, one for each row of the batch. */
  async read(): Promise<number[]> {
    return [...new Uint32Array(await this.readback.read(this.batch.shape.tokens * 4))];
  }
}
