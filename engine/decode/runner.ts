import type { Device, Mark, Prediction, Step } from "../device.ts";
import type { BatchCost } from "./batch-cost.ts";
import type { ChunkSize } from "./chunk-size.ts";
import type { Job } from "./job.ts";
import type { PrefixCache, Sequence } from "./prefix-cache.ts";
import type { Turn } from "./scheduler.ts";

/** The device, and what is measured of it from one job to the next. */
export interface TimedDevice {
  device: Device;
  cache: PrefixCache;
  chunk: ChunkSize;
  cost: BatchCost;
  /** In milliseconds. */
  now: () => number;
}

/** A prefill that is over sooner reports no progress. */
const PATIENCE_MS = 500;
/** The next prompt most often differs within this many of the last tokens, so a recurrent state is kept before them. */
const VOLATILE = 8;

/** Runs one job's steps on its sequence, and keeps the sequence's tokens true to what the device holds. */
export class Runner {
  steps = 0;
  private hasPredicted: boolean = false;

  constructor(
    private readonly timed: TimedDevice,
    private readonly sequence: Sequence,
    private readonly job: Job,
    private readonly turn: Turn,
  ) {}

  get chunkSize(): number {
    return this.timed.chunk.tokens;
  }

  /** Appends `tokens` in chunks, and gives the last one, which is not yet run. */
  async prefill(tokens: readonly number[]): Promise<readonly number[]> {
    const { now } = this.timed;
    const started = now();
    let [done, isSlow] = [0, false];
    for (let left = tokens.length; ; left = tokens.length - done) {
      const size = this.chunkOf(this.unbroken(left));
      if (size === left) break;
      const chunk = tokens.slice(done, done + size);
      await this.append(chunk, this.promptMark(false));
      done += chunk.length;
      if ((isSlow ||= now() - started > PATIENCE_MS)) this.job.onProgress?.(done / tokens.length);
    }
    if (isSlow) this.job.onProgress?.(1);
    return tokens.slice(done);
  }

  /** Appends the last chunk of a prompt after which nothing is predicted. */
  endPrompt(tokens: readonly number[]): Promise<void> {
    return this.append(tokens, this.promptMark(true));
  }

  /** Appends `tokens`, and predicts after the last of them and after each token of `draft`. */
  async predict(tokens: readonly number[], draft: readonly number[], masks: Uint32Array[]): Promise<Prediction[]> {
    const sampling = { ...this.job.sampling, masks };
    const mark = this.promptMark(!this.hasPredicted) ?? (draft.length > 0 ? "draft" : undefined);
    this.hasPredicted = true;
    const step = { tokens: [...tokens, ...draft], predictions: draft.length + 1, sampling, mark } as const;
    const predictions = await this.run(step);
    this.sequence.tokens.push(...tokens);
    return predictions;
  }

  /** Goes back to where the device can resume after a wrong draft, and gives the tokens that must be run again. */
  rewind(): number[] {
    const { index, tokens } = this.sequence;
    return tokens.splice(this.timed.device.resumePoint(index, tokens.length));
  }

  /** Keeps the next token of the last draft. The next step overwrites those that are not kept. */
  accept(token: number): void {
    this.sequence.tokens.push(token);
  }

  /** A short last chunk can take longer than a whole one, so it joins the one before if someone waits for both. */
  private chunkOf(left: number): number {
    const { efficientBatch, maxBatch } = this.timed.device;
    const most = this.job.ahead ? this.chunkSize : Math.min(this.chunkSize + efficientBatch - 1, maxBatch);
    return left <= most ? left : this.chunkSize;
  }

  /** How many of the `left` tokens of a prompt come before the next position at which a step must start. */
  private unbroken(left: number): number {
    const untilMark = (this.job.divergesAt ?? 0) - this.sequence.tokens.length;
    if (untilMark > 0) return Math.min(untilMark, left);
    return this.timed.device.isRecurrent && left > 2 * VOLATILE ? left - VOLATILE : left;
  }

  /** For the next step. If the job starts beyond where it diverges, the mark that an earlier one left there stays. */
  private promptMark(endsPrompt: boolean): Mark | undefined {
    const { divergesAt } = this.job;
    return (divergesAt === undefined ? endsPrompt : divergesAt === this.sequence.tokens.length) ? "prompt" : undefined;
  }

  private async append(tokens: readonly number[], mark?: Mark): Promise<void> {
    await this.run({ tokens, predictions: 0, mark });
    this.sequence.tokens.push(...tokens);
  }

  private run(step: Omit<Step, "sequence" | "position">): Promise<Prediction[]> {
    const { device, cache, chunk, cost, now } = this.timed;
    return this.turn(async () => {
      this.job.signal.throwIfAborted();
      const position = this.sequence.tokens.length;
      await cache.makeRoom(this.sequence, position, position + step.tokens.length);
      const started = now();
      const predictions = await device.run({ ...step, sequence: this.sequence.index, position });
      const milliseconds = now() - started;
      chunk.record(step.tokens.length, milliseconds);
      if (step.predictions === step.tokens.length) cost.record(step.predictions, milliseconds);
      this.steps++;
      return predictions;
    });
  }
}
