import { tmpdir } from "node:os";
import type { LlamaContext, LlamaModel } from "node-llama-cpp";
import { SHORT_CONTEXT, type DeviceOptions, type Mark, type Step } from "../device.ts";
import { scratchFile } from "../scratch.ts";
import { addonCheckpoint, addonContext, type AddonCheckpoint, type AddonContext } from "./addon.ts";

export const MAX_BATCH = 512;
/** The only sequence of a context. */
const ONLY = 0;

/**
 * One sequence, in a llama.cpp context of its own. A context's cache is allocated up front, so it starts short and is
 * replaced by a larger one when the sequence outgrows it.
 */
export class CpuSequence {
  length: number = 0;
  /** The positions that its context has room for. */
  size: number = 0;
  private context?: LlamaContext;
  private readonly isRecurrent: boolean;
  /** Kept only of a recurrent state. */
  private readonly marks = new Map<Mark, { position: number; state: AddonCheckpoint }>();

  static async create(model: LlamaModel, options: DeviceOptions): Promise<CpuSequence> {
    const sequence = new CpuSequence(model, options);
    await sequence.release();
    return sequence;
  }

  private constructor(
    private readonly model: LlamaModel,
    private readonly options: DeviceOptions,
  ) {
    this.isRecurrent = model.fileInsights.isRecurrent;
  }

  get addon(): AddonContext {
    return addonContext(this.context!);
  }

  /** Doubles as needed. A recurrent state has one size. */
  sizeFor(end: number): number {
    const doublings = this.isRecurrent ? 0 : Math.max(0, Math.ceil(Math.log2(end / SHORT_CONTEXT)));
    return Math.max(this.size, Math.min(this.options.context, SHORT_CONTEXT * 2 ** doublings));
  }

  resumePoint(position: number): number {
    if (!this.isRecurrent) return Math.min(position, this.length);
    const points = [this.length, ...this.marks.values().map((mark) => mark.position)];
    return Math.max(0, ...points.filter((point) => point <= position));
  }

  /** Gives the row of logits for each prediction. */
  async decode({ position, tokens, predictions, mark }: Step, threads: number): Promise<Uint32Array> {
    await this.cutBack(position);
    if (this.sizeFor(position + tokens.length) > this.size) await this.copy(this, position, position + tokens.length);
    if (this.isRecurrent && mark && position > 0 && this.marks.get(mark)?.position !== position) {
      const state = addonCheckpoint(this.model);
      await state.init(this.addon, ONLY);
      this.marks.get(mark)?.state.dispose();
      this.marks.set(mark, { position, state });
    }

    const { addon } = this;
    const predicted = Uint32Array.from({ length: predictions }, (_, i) => tokens.length - predictions + i);
    addon.setThreads(threads);
    addon.initBatch(tokens.length);
    const rows = addon.addToBatch(ONLY, position, Uint32Array.from(tokens), predicted);
    // Before the step, so that a state which it leaves half changed is not taken for the one at `position`.
    this.length = position + tokens.length;
    await addon.decodeBatch();
    return rows;
  }

  /** Becomes the first `length` tokens of `source`, with room for `end`. */
  async copy(source: CpuSequence, length: number, end: number = source.length): Promise<void> {
    if (length === 0) return this.empty(this.sizeFor(end));
    const marked = source.markedAt(length);
    if (marked) return this.empty(this.size).then(() => this.load(marked, length));

    // The addon's checkpoints leave keys and values out, so only a file takes them from one context to another.
    const { scratchFolder = tmpdir() } = this.options;
    await using file = await scratchFile(scratchFolder);
    const [path, whole] = [file.path, source.length];
    await source.save(whole, path).catch((error: Error) => {
      throw new Error(`Cannot move a cache through ${scratchFolder}. Free some space there.`, { cause: error });
    });
    await this.restore(whole, path, end);
    await this.cutBack(length);
  }

  release(): Promise<void> {
    return this.empty(Math.min(this.options.context, SHORT_CONTEXT));
  }

  async save(length: number, path: string): Promise<void> {
    await this.cutBack(length);
    await this.addon.saveSequenceStateToFile(path, ONLY, new Uint32Array());
  }

  async restore(length: number, path: string, end: number = length): Promise<void> {
    await this.empty(this.sizeFor(end));
    await this.addon.loadSequenceStateFromFile(path, ONLY, 1);
    this.length = length;
  }

  forgetMarks(after: number = 0): void {
    for (const [mark, { position, state }] of this.marks) {
      if (position <= after) continue;
      state.dispose();
      this.marks.delete(mark);
    }
  }

  private async cutBack(length: number): Promise<void> {
    if (length === this.length) return;
    const marked = this.markedAt(length);
    if (marked) await this.load(marked, length);
    else if (!this.addon.removeTokenCellsFromSequence(ONLY, length, -1)) throw cannotResume(length);
    this.length = length;
    this.forgetMarks(length);
  }

  private markedAt(length: number): AddonCheckpoint | undefined {
    return this.marks.values().find(({ position }) => position === length)?.state;
  }

  private async load(state: AddonCheckpoint, length: number): Promise<void> {
    if (!(await this.addon.restoreCheckpoint(state, length - 1, ONLY))) throw cannotResume(length);
    this.length = length;
  }

  /** The old context goes first, so that both are never held. If no new one can be had, the next step tries again. */
  private async empty(size: number): Promise<void> {
    this.forgetMarks();
    this.length = 0;
    if (size === this.size) return void this.addon.removeTokenCellsFromSequence(ONLY, 0, -1);

    await this.context?.dispose();
    this.size = 0;
    const type = this.options.cacheType === "q8" ? "Q8_0" : "F16";
    this.context = await this.model.createContext({
      contextSize: size,
      batchSize: MAX_BATCH,
      experimentalKvCacheKeyType: type,
      experimentalKvCacheValueType: type,
      // The memory plan has made them, and the library's estimate counts scratch memory that is never touched.
      ignoreMemorySafetyChecks: true,
    });
    this.size = size;
  }
}

function cannotResume(position: number): Error {
  return new Error(`llama.cpp cannot resume at position ${position}.`);
}
