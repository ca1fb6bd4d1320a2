import { SHORT_CONTEXT, type Device } from "../device.ts";

/** One of the device's sequences, with the tokens that it has run. */
export interface Sequence {
  readonly index: number;
  tokens: number[];
  isBusy: boolean;
  /** Whether it holds a conversation that is not yet on disk. */
  isUnsaved: boolean;
  /** The name of that conversation, if it has one. */
  conversation?: string;
}

/** `typing` is a prompt that the user waits for, and that the next keystroke will most likely extend. */
export type Purpose = "typing" | "ahead" | "other";

interface Match {
  sequence: Sequence;
  shared: number;
}

/** How many of the last tokens of the prompt in use, or of a conversation, another prompt may overwrite. */
const EXPENDABLE = 128;
/** The fewest tokens that a fork must save. */
const WORTH_A_FORK = 32;

/** Decides which sequence a prompt runs on and which is evicted, so that as little as possible is computed again. */
export class PrefixCache {
  /** The least recently used comes first. */
  private readonly sequences: Sequence[];
  private inUse?: { sequence: Sequence; promptLength: number };
  private latestConversation?: Sequence;

  constructor(private readonly device: Device) {
    const { sequences: length } = device.options;
    this.sequences = Array.from({ length }, (_, index) => ({ index, tokens: [], isBusy: false, isUnsaved: false }));
  }

  /** In the order of eviction. */
  get idle(): Sequence[] {
    return this.sequences.filter(({ isBusy }) => !isBusy).sort((a, b) => Number(a.isUnsaved) - Number(b.isUnsaved));
  }

  /** Takes a sequence that holds as much of the first `reusable` tokens of `prompt` as any does. Needs the job's turn. */
  async take(prompt: readonly number[], reusable: number, purpose: Purpose): Promise<Sequence> {
    const sequence = await this.fill(prompt, reusable, purpose);
    if (purpose === "typing") this.inUse = { sequence, promptLength: prompt.length };
    else if (purpose === "other" && this.inUse?.sequence === sequence) this.inUse = undefined;
    if (purpose === "other") this.latestConversation = sequence;
    else if (this.latestConversation === sequence) this.latestConversation = undefined;
    return sequence;
  }

  giveBack(sequence: Sequence, isUnsaved: boolean, conversation?: string): void {
    Object.assign(sequence, { isBusy: false, isUnsaved, conversation });
    this.sequences.push(...this.sequences.splice(this.sequences.indexOf(sequence), 1));
  }

  /** Evicts idle sequences until `sequence` can go from `position` to `end`. Needs the job's turn. */
  async makeRoom(sequence: Sequence, position: number, end: number): Promise<void> {
    const evicted = new Set<Sequence>();
    while (!this.device.fits(sequence.index, position, end)) {
      const candidates = this.idle.filter((it) => !evicted.has(it));
      // A short one keeps to the memory that is set aside for it, and on the CPU gives none back.
      const victim = candidates.find(({ tokens }) => tokens.length > SHORT_CONTEXT) ?? candidates[0];
      if (!victim) throw new Error("Another request holds the rest of the cache. Try again when that has ended.");
      evicted.add(victim);
      await this.empty(victim);
    }
  }

  empty(sequence: Sequence): Promise<void> {
    Object.assign(sequence, { tokens: [], isUnsaved: false });
    return this.device.release(sequence.index);
  }

  /** The unsaved conversations that another one, which may reach `end`, could overwrite or evict. */
  endangeredBy(prompt: readonly number[], end: number): Sequence[] {
    if (!this.idle.some(({ isUnsaved }) => isUnsaved)) return [];
    const match = this.choose(this.matches(prompt), prompt, "other");
    const isTight = !this.device.fits(match.sequence.index, match.shared, end);
    return this.idle.filter(
      (it) => it.isUnsaved && (it === match.sequence ? !continues(match, prompt, "other") : isTight),
    );
  }

  /** Chooses a sequence and makes it busy. It becomes a fork of another, if that holds more of the prompt. */
  private async fill(prompt: readonly number[], reusable: number, purpose: Purpose): Promise<Sequence> {
    const matches = this.matches(prompt);
    const match = this.choose(matches, prompt, purpose);
    const { sequence } = match;
    sequence.isBusy = true;
    if (purpose !== "other" && this.device.forksByCopy) return sequence;

    const resumable = (it: Match): number => this.device.resumePoint(it.sequence.index, Math.min(it.shared, reusable));
    const best = matches.reduce((a, b) => (resumable(b) > resumable(a) ? b : a));
    const [source, length, gain] = [best.sequence, resumable(best), resumable(best) - resumable(match)];
    if (gain < WORTH_A_FORK || (await this.fork(source, sequence, length, gain))) return sequence;
    if (purpose !== "other" || 2 * length < source.tokens.length) return sequence;
    // With no room for a copy, computing all that again would evict the source anyway.
    [sequence.isBusy, source.isBusy] = [false, true];
    return source;
  }

  private matches(prompt: readonly number[]): Match[] {
    return this.idle.map((sequence) => ({ sequence, shared: sharedLength(sequence.tokens, prompt) }));
  }

  private choose(matches: Match[], prompt: readonly number[], purpose: Purpose): Match {
    const allowed = matches.filter((match) => purpose !== "ahead" || this.lossInUse(match) <= EXPENDABLE);
    if (allowed.length === 0) throw new Error("No cache is free for working ahead. Try again when the chat has ended.");
    const spare = allowed.filter(({ sequence }) => purpose === "other" || !this.isDear(sequence));
    const related = spare.filter((match) => continues(match, prompt, purpose));
    return related.length > 0 ? related.reduce((a, b) => (b.shared > a.shared ? b : a)) : (spare[0] ?? allowed[0]!);
  }

  /** Completions spare it if they can. A long conversation is slow to restore, and may be too large to save. */
  private isDear(sequence: Sequence): boolean {
    return sequence.isUnsaved || (sequence === this.latestConversation && sequence.tokens.length > SHORT_CONTEXT);
  }

  private async fork(source: Sequence, target: Sequence, length: number, gain: number): Promise<boolean> {
    source.isBusy = true;
    try {
      const isForked = await this.device.fork(source.index, target.index, length, gain);
      if (isForked) target.tokens = source.tokens.slice(0, length);
      return isForked;
    } catch (error) {
      // The prompt can still be computed, though nothing that the target holds can be trusted.
      console.error(error);
      target.tokens = [];
      return false;
    } finally {
      source.isBusy = false;
    }
  }

  private lossInUse({ sequence, shared }: Match): number {
    return this.inUse?.sequence === sequence ? Math.min(this.inUse.promptLength, sequence.tokens.length) - shared : 0;
  }
}

/** A shared header is not worth the loss of another file's cache, nor a shared system prompt that of a conversation. */
function continues({ sequence: { tokens }, shared }: Match, prompt: readonly number[], purpose: Purpose): boolean {
  if (purpose === "other" && tokens.length - shared > EXPENDABLE) return false;
  return shared > 0 && shared * 2 >= Math.min(tokens.length, prompt.length);
}

export function sharedLength(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}
