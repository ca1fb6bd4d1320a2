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
  /** For each of the first rows, the only tokens that may be chosen: at least one, and none twice. */
  masks?: readonly Uint32Array[];
}

export interface Choice {
  token: number;
  /** Among the allowed tokens, and whatever the temperature. */
  probability: number;
}

export interface Prediction extends Choice {
  /** The likeliest of the other allowed tokens. */
  runnerUp?: Choice;
}

/** Two choices. */
const ROW_BYTES = 16;

/** Chooses tokens on the device, so that only sixteen bytes a token are read back. */
export class Sampler {
  private readonly settings: GPUBuffer;
  private readonly masks: GPUBuffer;
  private readonly chosen: GPUBuffer;
  private readonly readback: Readback;
  private readonly maskWords: number;
  private kernel!: Kernel;

  static async create(gpu: Gpu, batch: Batch, logits: GPUBuffer, vocabulary: number): Promise<Sampler> {
    const sampler = new Sampler(gpu, batch, vocabulary);
    const { settings, masks, chosen } = sampler;
    const shader = { sources: [batchSource, sampleSource], constants: { VOCABULARY: vocabulary } };
    sampler.kernel = await gpu.kernel("sample", shader, { batch: batch.buffer, settings, logits, masks, chosen });
    return sampler;
  }

  private constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    private readonly vocabulary: number,
  ) {
    this.settings = gpu.uniform("sampling");
    this.maskWords = Math.ceil(vocabulary / 32);
    this.masks = gpu.storage("allowed tokens", batch.maxTokens * this.maskWords * 4);
    this.chosen = gpu.storage("chosen tokens", batch.maxTokens * ROW_BYTES);
    this.readback = new Readback(gpu, this.chosen);
  }

  dispatch({ temperature = 0, seed = 0, masks = [] }: Sampling): Dispatch {
    const settings = Uint32Array.of(0, seed, masks.length);
    new Float32Array(settings.buffer)[0] = temperature;
    this.gpu.write(this.settings, settings);
    if (masks.length > 0) {
      const bits = new Uint32Array(masks.length * this.maskWords);
      masks.forEach((mask, row) => {
        for (const token of mask) bits[row * this.maskWords + (token >> 5)]! |= 1 << (token % 32);
      });
      this.gpu.write(this.masks, bits);
    }
    return { kernel: this.kernel, grid: [this.batch.shape.tokens], work: 0, bytes: 0 };
  }

  /** What the last dispatch chose for each row of the batch. */
  async read(): Promise<Prediction[]> {
    const rows = this.batch.shape.tokens;
    const bytes = await this.readback.read(rows * ROW_BYTES);
    const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
    const choice = (i: number): Choice => ({ token: words[2 * i]!, probability: floats[2 * i + 1]! });
    return Array.from({ length: rows }, (_, row) => {
      const runnerUp = choice(2 * row + 1);
      return { ...choice(2 * row), runnerUp: runnerUp.token < this.vocabulary ? runnerUp : undefined };
    });
  }
}
