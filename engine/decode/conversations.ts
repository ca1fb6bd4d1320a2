import pLimit from "p-limit";
import type { Device } from "../device.ts";
import { explain } from "../explain.ts";
import type { Job } from "./job.ts";
import { sharedLength, type PrefixCache, type Sequence } from "./prefix-cache.ts";
import type { SavedCaches } from "./saved/saved-caches.ts";
import type { Turn } from "./scheduler.ts";

/** An agent's turns follow each other sooner, and should not each write the whole conversation. */
const SAVE_DELAY_MS = 3000;
/** A turn waits for a save that has begun, so the longer that takes, the longer the pause that it needs. */
const SAVE_DELAY_MS_PER_TOKEN = 1;
/** The fewest tokens that are saved, and that a restore must gain. */
const WORTH_A_FILE = 64;
/** Computing a token takes at least as long as reading this many from disk. */
const READS_PER_TOKEN = 32;

/** Saves conversations in the pauses between them, and brings them back. A failure here costs time and nothing else. */
export class Conversations {
  /** A save stands in for a background job, so a completion always finds a sequence. */
  private readonly alone = pLimit(1);
  private timer?: NodeJS.Timeout;
  private saving?: Promise<void>;
  private readonly forgotten = new Set<string | undefined>();

  constructor(
    private readonly device: Device,
    private readonly cache: PrefixCache,
    private readonly saved: SavedCaches,
  ) {}

  /** Runs a conversation's turn. It starts a save only if another conversation would be lost without one. */
  around<T>(prompt: readonly number[], { maxTokens }: Job, work: () => Promise<T>): Promise<T> {
    return this.alone(async () => {
      clearTimeout(this.timer);
      try {
        const end = Math.min(prompt.length + maxTokens, this.device.options.context);
        for (const sequence of this.cache.endangeredBy(prompt, end)) await this.save(sequence);
        return await work();
      } finally {
        const delay = Math.max(SAVE_DELAY_MS, prompt.length * SAVE_DELAY_MS_PER_TOKEN);
        this.timer = setTimeout(() => void this.saveAll(), delay).unref();
      }
    });
  }

  saveAll(): Promise<void> {
    return this.alone(async () => {
      clearTimeout(this.timer);
      for (const sequence of this.cache.idle) await this.save(sequence);
    });
  }

  /** It waits for a save that has begun, and not for a turn. */
  async forget(conversation: string): Promise<void> {
    this.forgotten.add(conversation);
    await this.saving;
  }

  /** Replaces what `sequence` holds, if a file holds enough more of `prompt`. Completions go on meanwhile. */
  async restore(sequence: Sequence, prompt: readonly number[], turn: Turn): Promise<void> {
    const { device, cache, saved } = this;
    const held = device.resumePoint(sequence.index, sharedLength(sequence.tokens, prompt));
    if (prompt.length - held < WORTH_A_FILE) return;
    const file = await saved
      .best(
        prompt,
        (shared, length) =>
          length <= device.options.context && shared - held >= Math.max(WORTH_A_FILE, length / READS_PER_TOKEN),
      )
      .catch(logged("read the saved conversations"));
    if (!file) return;

    const { length } = file.tokens;
    await turn(() => cache.empty(sequence).then(() => cache.makeRoom(sequence, 0, length)));
    try {
      await device.restore(sequence.index, length, file.path);
      sequence.tokens = Array.from(file.tokens);
    } catch (error) {
      if (device.failure) throw error;
      await saved.discard(file.path, error);
      await turn(() => cache.empty(sequence));
    }
  }

  private async save(sequence: Sequence): Promise<void> {
    const { device } = this;
    const { index, tokens, isBusy, isUnsaved, conversation } = sequence;
    if (isBusy || !isUnsaved || device.failure) return;
    sequence.isUnsaved = false;
    const length = device.resumePoint(index, tokens.length);
    if (length < WORTH_A_FILE || this.forgotten.has(conversation)) return;

    sequence.isBusy = true;
    // What can resume at its second token can resume anywhere.
    const contents = {
      tokens: Uint32Array.from(tokens.slice(0, length)),
      canBeCut: !device.isRecurrent && device.resumePoint(index, 1) === 1,
    };
    this.saving = this.saved
      .add(contents, (path) => device.save(index, length, path), conversation)
      .catch(logged("save a conversation"));
    await this.saving;
    sequence.isBusy = false;
  }
}

function logged(attempt: string): (error: unknown) => undefined {
  return (error) => void console.error(explain(`Cannot ${attempt}`, error).message);
}
