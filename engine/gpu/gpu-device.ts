import { Attention, cacheBytes } from "../../kernels/attention/attention.ts";
import { Batch } from "../../kernels/batch.ts";
import { submit, WORK_PER_SUBMIT, type Dispatch, type Op } from "../../kernels/dispatch.ts";
import type { Gpu } from "../../kernels/gpu.ts";
import { Sampler } from "../../kernels/sample/sampler.ts";
import {
  damagedModel,
  MAX_PREDICTIONS,
  type Device,
  type DeviceOptions,
  type Prediction,
  type Step,
} from "../device.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import type { ModelFile } from "../store/model-file.ts";
import { llama, type Workbench } from "./llama.ts";
import { ropeFrequencies } from "./rope.ts";
import { Weights } from "./weights.ts";

/** How many sequences fit in the one binding that holds a layer's keys. */
export function addressableSequences(gpu: Gpu, file: ModelFile, context: number): number {
  return Math.floor(gpu.maxBindingBytes / cacheBytes(file.config as TransformerConfig, context));
}

/** A model on WebGPU. Every buffer, pipeline and bind group is made while loading; a step only encodes dispatches. */
export class GpuDevice implements Device {
  readonly efficientBatch: number = 16;
  failure?: Error;

  /** Takes over `gpu`, and destroys it on failure or disposal. */
  static async load(
    gpu: Gpu,
    file: ModelFile,
    options: DeviceOptions,
    onProgress: (fraction: number) => void = () => {},
  ): Promise<GpuDevice> {
    try {
      const frequencies = await ropeFrequencies(file);
      gpu.device.pushErrorScope("validation");
      gpu.device.pushErrorScope("out-of-memory");
      const bench = createWorkbench(gpu, file, options, frequencies);
      const { body, head } = llama(bench);
      const sampler = Sampler.create(gpu, bench.predicted, bench.logits, file.config.vocabulary);

      const upload = async (): Promise<void> => {
        if (await gpu.device.popErrorScope()) {
          throw new Error(`The GPU has too little free memory for ${file.path}. Choose a smaller model or the CPU.`);
        }
        await bench.weights.upload(onProgress);
        const invalid = await gpu.device.popErrorScope();
        if (invalid) throw new Error(`${sentence(`The GPU refused ${file.path}: ${invalid.message}`)} Choose the CPU.`);
      };
      const [, ...compiled] = await Promise.all([upload(), Promise.all(body), head, sampler]);
      return new GpuDevice(options, bench, ...compiled);
    } catch (error) {
      gpu.device.destroy();
      throw error;
    }
  }

  private constructor(
    readonly options: DeviceOptions,
    private readonly bench: Workbench,
    private readonly body: Op[],
    private readonly head: Op,
    private readonly sampler: Sampler,
  ) {
    const { device } = bench.gpu;
    const fail = (cause: string): void => {
      this.failure ??= new Error(`${sentence(cause)} The next request reloads the model.`);
    };
    device.addEventListener("uncapturederror", ({ error }) => fail(`The GPU reported an error: ${error.message}`));
    void device.lost.then(({ message }) => fail(`The GPU device was lost: ${message}`));
  }

  get maxBatch(): number {
    return this.bench.batch.maxTokens;
  }

  /** Holds a row of logits for each prediction of the last step. */
  get logits(): GPUBuffer {
    return this.bench.logits;
  }

  async run(step: Step): Promise<Prediction[]> {
    const { gpu, file } = this.bench;
    submit(gpu, this.prepare(step));
    const finished = step.predictions > 0 ? this.sampler.read() : gpu.device.queue.onSubmittedWorkDone().then(() => []);
    // A lost device makes the wait fail with no cause, or not at all.
    const predictions = await finished.finally(() => {
      if (this.failure) throw this.failure;
    });
    if (predictions.some(({ token }) => token === file.config.vocabulary)) throw damagedModel(file.path);
    return predictions;
  }

  /** Writes a step's inputs, and gives the dispatches that compute it. */
  prepare({ sequence, position, tokens, predictions, sampling = {} }: Step): Dispatch[] {
    const { gpu, batch, predicted, attention, ids } = this.bench;
    gpu.write(ids, Uint32Array.from(tokens));
    batch.set({ tokens: tokens.length, position, cacheStart: sequence * this.options.context });
    attention.prepare();
    const dispatches = this.body.flatMap((op) => op());
    if (predictions === 0) return dispatches;

    const inputStart = tokens.length - predictions;
    predicted.set({ tokens: predictions, position: position + inputStart, inputStart });
    return [...dispatches, ...this.head(), this.sampler.dispatch(sampling)];
  }

  dispose(): Promise<void> {
    this.bench.gpu.device.destroy();
    return Promise.resolve();
  }
}

/** Dawn's messages go on for several lines of context, and may or may not end in a full stop. */
function sentence(message: string): string {
  return message.split("\n")[0]!.replace(/[.:\s]*$/, ".");
}

function createWorkbench(gpu: Gpu, file: ModelFile, options: DeviceOptions, frequencies: number[]): Workbench {
  const shape = { ...(file.config as TransformerConfig), frequencies };
  const cacheSlots = options.context * options.sequences;
  if (cacheBytes(shape, cacheSlots) > gpu.maxBindingBytes) {
    throw new Error(`A context of ${options.context} tokens is more than this GPU can address. Choose a smaller one.`);
  }
  const batch = new Batch(gpu, batchLimit(file.config as TransformerConfig, options.context));
  const predicted = new Batch(gpu, MAX_PREDICTIONS);
  return {
    gpu,
    file,
    weights: new Weights(gpu, file),
    attention: new Attention(gpu, batch, shape),
    cacheSlots,
    batch,
    ids: batch.activations("ids", 1),
    predicted,
    logits: predicted.activations("logits", file.config.vocabulary),
  };
}

/** A submit cannot be shorter than one dispatch, so the batch is what keeps the largest dispatch from the watchdog. */
function batchLimit({ width, feedForward, heads, headSize }: TransformerConfig, context: number): number {
  const workPerToken = 2 * Math.max(width * feedForward, context * heads * headSize);
  const tokens = 2 ** Math.floor(Math.log2((4 * WORK_PER_SUBMIT) / workPerToken));
  return Math.min(512, Math.max(MAX_PREDICTIONS, tokens));
}
