import { getLlama, LlamaLogLevel, type Llama, type LlamaModel } from "node-llama-cpp";
import { availableParallelism } from "node:os";
import { damagedModel, type Device, type DeviceOptions, type Prediction, type Step } from "../device.ts";
import { addonSampler, type AddonSampler } from "./addon.ts";
import { sample } from "./cpu-sampler.ts";
import { CpuSequence, MAX_BATCH } from "./cpu-sequence.ts";
import { ThreadCount } from "./thread-count.ts";

/** Computing a token takes at least as long as copying the keys and values of this many. */
const COPIES_PER_TOKEN = 64;

let cpuBuild: Promise<Llama> | undefined;

/** One of node-llama-cpp's prebuilt binaries. Nothing is ever built or downloaded. */
export function loadLlamaCpp(gpu: false | "metal" | "vulkan"): Promise<Llama> {
  return getLlama({ gpu, build: "never", skipDownload: true, progressLogs: false, logLevel: LlamaLogLevel.error });
}

export function loadCpuBuild(): Promise<Llama> {
  // The only build for Apple silicon includes Metal, which stays unused when no layer is offloaded.
  return (cpuBuild ??= loadLlamaCpp(process.platform === "darwin" && process.arch === "arm64" && "metal"));
}

/** A model on llama.cpp's CPU kernels. */
export class CpuDevice implements Device {
  readonly maxBatch: number = MAX_BATCH;
  /** llama.cpp tiles attention from this size on. Below it, a token of a long prompt costs twice as much or more. */
  readonly efficientBatch: number = 64;
  readonly forksByCopy: boolean = true;

  /** `offloadTo` is for benchmarks, which drive llama.cpp's GPU build through the same interface as our kernels. */
  static async load(
    modelPath: string,
    options: DeviceOptions,
    onLoadProgress: (fraction: number) => void = () => {},
    offloadTo?: Llama,
  ): Promise<CpuDevice> {
    const llama = offloadTo ?? (await loadCpuBuild());
    // `availableParallelism` knows of a container's quota.
    const threads = new ThreadCount(Math.min(llama.cpuMathCores, availableParallelism()));
    const model = await llama.loadModel({ modelPath, gpuLayers: offloadTo ? "max" : 0, onLoadProgress });
    try {
      const sequences = await Array.fromAsync({ length: options.sequences }, () => CpuSequence.create(model, options));
      return new CpuDevice(options, modelPath, model, sequences, addonSampler(model), threads);
    } catch (error) {
      await model.dispose();
      throw error;
    }
  }

  private constructor(
    readonly options: DeviceOptions,
    private readonly path: string,
    private readonly model: LlamaModel,
    private readonly sequences: CpuSequence[],
    private readonly sampler: AddonSampler,
    private readonly threads: ThreadCount,
  ) {}

  get isRecurrent(): boolean {
    return this.model.fileInsights.isRecurrent;
  }

  async run(step: Step): Promise<Prediction[]> {
    const { position, tokens, predictions, sampling = {} } = step;
    const sequence = this.sequences[step.sequence]!;
    const first = tokens.length - predictions;
    const rows = await sequence.decode(step, this.threads.at(performance.now()));

    const chosen = await Array.fromAsync(rows, (row, i) => {
      // A seed for each position, so that a draw does not depend on how the tokens were batched.
      const seed = (Math.imul(sampling.seed ?? 0, 0x9e3779b1) + position + first + i) >>> 0;
      return sample(sequence.addon, this.sampler, row, { ...sampling, seed }, sampling.masks?.[i]);
    });
    if (chosen.some(({ probability }) => Number.isNaN(probability))) throw damagedModel(this.path);
    return chosen;
  }

  resumePoint(sequence: number, position: number): number {
    return this.sequences[sequence]!.resumePoint(position);
  }

  fits(index: number, _position: number, end: number): boolean {
    const sequence = this.sequences[index]!;
    const growth = sequence.sizeFor(end) - sequence.size;
    const { capacity = Infinity } = this.options;
    return growth === 0 || this.sequences.reduce((sum, { size }) => sum + size, growth) <= capacity;
  }

  async fork(source: number, target: number, length: number, gain: number): Promise<boolean> {
    // llama.cpp copies all of a sequence's keys and values or none.
    const from = this.sequences[source]!;
    if (!this.isRecurrent && from.length > gain * COPIES_PER_TOKEN) return false;
    if (!this.fits(target, 0, from.length)) return false;
    await this.sequences[target]!.copy(from, length);
    return true;
  }

  release(sequence: number): Promise<void> {
    return this.sequences[sequence]!.release();
  }

  save(sequence: number, length: number, path: string): Promise<void> {
    return this.sequences[sequence]!.save(length, path);
  }

  restore(sequence: number, length: number, path: string): Promise<void> {
    return this.sequences[sequence]!.restore(length, path);
  }

  dispose(): Promise<void> {
    this.sampler.dispose();
    for (const sequence of this.sequences) sequence.forgetMarks();
    return this.model.dispose();
  }
}
