import {
  getLlama,
  LlamaLogLevel,
  TokenBias,
  type ControlledEvaluateInputItem,
  type Llama,
  type LlamaContextSequence,
  type LlamaModel,
  type Token,
} from "node-llama-cpp";
import { availableParallelism } from "node:os";
import type { Device, DeviceOptions, Sampling, Step } from "../device.ts";

/** llama.cpp has no mask. This bias lifts the allowed tokens clear of every logit, and leaves f32 room to rank them. */
const ALLOWED_BIAS = { logit: 1000 };

let cpuBuild: Promise<Llama> | undefined;

/** One of node-llama-cpp's prebuilt binaries. Nothing is ever built or downloaded. */
export function loadLlamaCpp(gpu: false | "metal" | "vulkan"): Promise<Llama> {
  return getLlama({ gpu, build: "never", skipDownload: true, progressLogs: false, logLevel: LlamaLogLevel.error });
}

function loadCpuBuild(): Promise<Llama> {
  // The only build for Apple silicon includes Metal, which stays unused when no layer is offloaded.
  return (cpuBuild ??= loadLlamaCpp(process.platform === "darwin" && process.arch === "arm64" && "metal"));
}

/** A model on llama.cpp's CPU kernels. */
export class CpuDevice implements Device {
  readonly maxBatch: number = 512;

  /** `offloadTo` is for benchmarks, which drive llama.cpp's GPU build through the same interface as our kernels. */
  static async load(
    modelPath: string,
    options: DeviceOptions,
    onLoadProgress: (fraction: number) => void = () => {},
    offloadTo?: Llama,
  ): Promise<CpuDevice> {
    const llama = offloadTo ?? (await loadCpuBuild());
    const model = await llama.loadModel({ modelPath, gpuLayers: offloadTo ? "max" : 0, onLoadProgress });
    try {
      const context = await model.createContext({
        // The library shifts the context when a sequence is one short of full.
        contextSize: options.context + 1,
        sequences: options.sequences,
        batchSize: 512,
        // More threads than a container's quota allows would spin against each other.
        threads: Math.min(llama.cpuMathCores, availableParallelism()),
      });
      const sequences = Array.from({ length: options.sequences }, () => context.getSequence());
      return new CpuDevice(options, model, sequences);
    } catch (error) {
      await model.dispose();
      throw error;
    }
  }

  private constructor(
    readonly options: DeviceOptions,
    private readonly model: LlamaModel,
    private readonly sequences: LlamaContextSequence[],
  ) {}

  async run({ sequence: index, position, tokens, predictions, sampling = {} }: Step): Promise<number[]> {
    const sequence = this.sequences[index]!;
    if (position < sequence.nextTokenIndex) {
      await sequence.eraseContextTokenRanges([{ start: position, end: sequence.nextTokenIndex }]);
    }
    const first = tokens.length - predictions;
    const results = await sequence.controlledEvaluate(
      (tokens as Token[]).map((token, i) => (i < first ? token : this.predicting(token, position + i, sampling))),
    );
    return results.slice(first).map((result) => result!.next.token!);
  }

  dispose(): Promise<void> {
    return this.model.dispose();
  }

  private predicting(token: Token, position: number, sampling: Sampling): ControlledEvaluateInputItem {
    const { temperature = 0, seed = 0, allowed } = sampling;
    const tokenBias = allowed && TokenBias.for(this.model).set(allowed as Token[], ALLOWED_BIAS);
    // The library reseeds for each token, so an unchanged seed would repeat one draw.
    const draw = (Math.imul(seed, 0x9e3779b1) + position) >>> 0;
    return [
      token,
      { generateNext: { token: true, options: { temperature, topK: 0, topP: 1, seed: draw, tokenBias } } },
    ];
  }
}
