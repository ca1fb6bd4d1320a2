import { getLlama, LlamaLogLevel, type Llama, type LlamaContext } from "node-llama-cpp";
import { availableParallelism } from "node:os";
import { damagedModel, type Device, type DeviceOptions, type Prediction, type Step } from "../device.ts";
import { addonContext, addonSampler, type AddonSampler } from "./addon.ts";
import { sample } from "./cpu-sampler.ts";
import { ThreadCount } from "./thread-count.ts";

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
  readonly maxBatch: number = 512;
  /** llama.cpp tiles attention from this size on. Below it, a token of a long prompt costs twice as much or more. */
  readonly efficientBatch: number = 64;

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
      const context = await model.createContext({
        contextSize: options.context,
        sequences: options.sequences,
        batchSize: 512,
      });
      return new CpuDevice(options, modelPath, context, addonSampler(model), threads);
    } catch (error) {
      await model.dispose();
      throw error;
    }
  }

  private constructor(
    readonly options: DeviceOptions,
    private readonly path: string,
    private readonly context: LlamaContext,
    private readonly sampler: AddonSampler,
    private readonly threads: ThreadCount,
  ) {}

  async run({ sequence, position, tokens, predictions, sampling = {} }: Step): Promise<Prediction[]> {
    const addon = addonContext(this.context);
    const first = tokens.length - predictions;
    const predicted = Uint32Array.from({ length: predictions }, (_, i) => first + i);
    addon.setThreads(this.threads.at(performance.now()));
    addon.removeTokenCellsFromSequence(sequence, position, -1);
    addon.initBatch(tokens.length);
    const rows = addon.addToBatch(sequence, position, Uint32Array.from(tokens), predicted);
    await addon.decodeBatch();

    const chosen = await Array.fromAsync(rows, (row, i) => {
      // A seed for each position, so that a draw does not depend on how the tokens were batched.
      const seed = (Math.imul(sampling.seed ?? 0, 0x9e3779b1) + position + first + i) >>> 0;
      return sample(addon, this.sampler, row, { ...sampling, seed }, sampling.masks?.[i]);
    });
    if (chosen.some(({ probability }) => Number.isNaN(probability))) throw damagedModel(this.path);
    return chosen;
  }

  dispose(): Promise<void> {
    this.sampler.dispose();
    return this.context.model.dispose();
  }
}
