import type { Device, Prediction, Step } from "../device.ts";
import type { BatchCost } from "./batch-cost.ts";
import type { ChunkSize } from "./chunk-size.ts";
import type { Job } from "./job.ts";
import type { Sequence } from "./prefix-cache.ts";
import type { Turn } from "./scheduler.ts";

/** The device, and what is measured of it from one job to the next. */
export interface TimedDevice {
  device: Device;
  chunk: ChunkSize;
  cost: BatchCost;
  /** In milliseconds. */
  now: () => number;
}

/** Runs one job's steps on its sequence, and keeps the sequence's tokens true to what the device holds. */
export class Runner {
  steps = 0;

  constructor(
    private readonly timed: TimedDevice,
    private readonly sequence: Sequence,
    private readonly job: Job,
    private readonly turn: Turn,
  ) {}

  get chunkSize(): number {
    return this.timed.chunk.tokens;
  }

  /** Appends whole chunks of `tokens`, and gives the last one, which is not yet run. */
  async prefill(tokens: readonly number[]): Promise<readonly number[]> {
    let done = 0;
    while (tokens.length - done > this.chunkSize) {
      const chunk = tokens.slice(done, done + this.chunkSize);
      await this.append(chunk);
      done += chunk.length;
    }
    return tokens.slice(done);
  }

  async append(tokens: readonly number[]): Promise<void> {
    await this.run({ tokens, predictions: 0 });
    this.sequence.tokens.push(...tokens);
  }

  /** Appends `tokens`, and predicts after the last of them and after each token of `draft`. */
  async predict(tokens: readonly number[], draft: readonly number[], masks: Uint32Array[]): Promise<Prediction[]> {
    const sampling = { ...this.job.sampling, masks };
    const predictions = await this.run({ tokens: [...tokens, ...draft], predictions: draft.length + 1, sampling });
    this.sequence.tokens.push(...tokens);
    return predictions;
  }

  /** Keeps the next token of the last draft. The next step overwrites those that are not kept. */
  accept(token: number): void {
    this.sequence.tokens.push(token);
  }

  private run(step: Omit<Step, "sequence" | "position">): Promise<Prediction[]> {
    const { device, chunk, cost, now } = this.timed;
    return this.turn(async () => {
      this.job.signal.throwIfAborted();
      const started = now();
      const predictions = await device.run({
        ...step,
        sequence: this.sequence.index,
        position: this.sequence.tokens.length,
      });
      const milliseconds = now() - started;
      chunk.record(step.tokens.length, milliseconds);
      if (step.predictions === step.tokens.length) cost.record(step.predictions, milliseconds);
      this.steps++;
      return predictions;
    });
  }
}
