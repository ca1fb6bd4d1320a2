import { open, writeFile } from "node:fs/promises";
import { submit, type Dispatch, type Op } from "../../kernels/dispatch.ts";
import type { Gpu } from "../../kernels/gpu.ts";
import { Sampler } from "../../kernels/sample/sampler.ts";
import { damagedModel, type Device, type DeviceOptions, type Prediction, type Step } from "../device.ts";
import type { ModelFile } from "../store/model-file.ts";
import { batchLimit, forwardPass } from "./architectures.ts";
import type { SequenceMemory } from "./sequence-memory.ts";
import { createWorkbench, type Workbench } from "./workbench.ts";

/** A model on WebGPU. Every pipeline is made while loading. Unless its sequence needs more memory, a step only encodes. */
export class GpuDevice implements Device {
  readonly efficientBatch: number = 16;
  readonly forksByCopy: boolean = false;
  failure?: Error;

  /** Takes over `gpu`, and destroys it on failure or disposal. */
  static async load(
    gpu: Gpu,
    file: ModelFile,
    options: DeviceOptions,
    onProgress: (fraction: number) => void = () => {},
  ): Promise<GpuDevice> {
    try {
      gpu.device.pushErrorScope("validation");
      gpu.device.pushErrorScope("out-of-memory");
      const bench = createWorkbench(gpu, file, options, batchLimit(file.config, options.context));
      const { body, head, memory } = await forwardPass(bench);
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
      return new GpuDevice(options, bench, memory, ...compiled);
    } catch (error) {
      gpu.device.destroy();
      throw error;
    }
  }

  private constructor(
    readonly options: DeviceOptions,
    private readonly bench: Workbench,
    readonly memory: SequenceMemory,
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

  get isRecurrent(): boolean {
    return this.memory.isRecurrent;
  }

  /** Holds a row of logits for each prediction of the last step. */
  get logits(): GPUBuffer {
    return this.bench.logits;
  }

  async run(step: Step): Promise<Prediction[]> {
    const { gpu, file } = this.bench;
    const predictions = await this.checked(async () => {
      await this.memory.reserve(step);
      submit(gpu, this.prepare(step));
      return step.predictions > 0 ? this.sampler.read() : gpu.device.queue.onSubmittedWorkDone().then(() => []);
    });
    if (predictions.some(({ token }) => token === file.config.vocabulary)) throw damagedModel(file.path);
    return predictions;
  }

  /** Writes a step's inputs, and gives the dispatches that compute it. Its memory must have been reserved. */
  prepare(step: Step): Dispatch[] {
    const { position, tokens, predictions, sampling = {} } = step;
    const { gpu, batch, predicted, ids } = this.bench;
    gpu.write(ids, Uint32Array.from(tokens));
    batch.set({ tokens: tokens.length, position });
    this.memory.prepare(step);
    const dispatches = this.body.flatMap((op) => op());
    if (predictions === 0) return dispatches;

    const inputStart = tokens.length - predictions;
    predicted.set({ tokens: predictions, position: position + inputStart, inputStart });
    return [...dispatches, ...this.head(), this.sampler.dispatch(sampling)];
  }

  resumePoint(sequence: number, position: number): number {
    return this.memory.resumePoint(sequence, position);
  }

  fits(sequence: number, position: number, end: number): boolean {
    return this.memory.fits(sequence, position, end);
  }

  async fork(source: number, target: number, length: number): Promise<boolean> {
    await this.memory.fork(source, target, length);
    return true;
  }

  release(sequence: number): Promise<void> {
    this.memory.release(sequence);
    return Promise.resolve();
  }

  save(sequence: number, length: number, path: string): Promise<void> {
    return this.checked(() => writeFile(path, this.memory.save(sequence, length)));
  }

  async restore(sequence: number, length: number, path: string): Promise<void> {
    await using file = await open(path);
    const read = async (bytes: number): Promise<Uint8Array> => {
      const { buffer, bytesRead } = await file.read(new Uint8Array(bytes));
      if (bytesRead < bytes) throw new Error(`${path} is cut short.`);
      return buffer;
    };
    await this.checked(() => this.memory.restore(sequence, length, read));
  }

  dispose(): Promise<void> {
    this.bench.gpu.device.destroy();
    return Promise.resolve();
  }

  /** A lost device makes a wait fail with no cause, or not at all. */
  private checked<T>(work: () => Promise<T>): Promise<T> {
    return work().finally(() => {
      if (this.failure) throw this.failure;
    });
  }
}

/** Dawn's messages go on for several lines of context, and may or may not end in a full stop. */
function sentence(message: string): string {
  return message.split("\n")[0]!.replace(/[.:\s]*$/, ".");
}
