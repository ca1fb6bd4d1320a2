/** One of the device's sequences, with the tokens whose keys and values it holds. */
export interface Sequence {
  readonly index: number;
  readonly tokens: number[];
}

/** `typing` is a prompt that the user waits for, and that the next keystroke will most likely extend. */
export type Purpose = "typing" | "ahead" | "other";

/** How many of the last tokens of the prompt in use a job that works ahead may overwrite. */
const EXPENDABLE = 128;

/** Decides which sequence a prompt runs on, so that as little as possible is computed again. */
export class PrefixCache {
  /** The least recently used comes first. */
  private readonly idle: Sequence[];
  private inUse?: { sequence: Sequence; promptLength: number };

  constructor(sequences: number) {
    this.idle = Array.from({ length: sequences }, (_, index) => ({ index, tokens: [] }));
  }

  /** Takes a sequence as it is, and tells how many of its tokens `prompt` starts with. */
  take(prompt: readonly number[], purpose: Purpose): { sequence: Sequence; shared: number } {
    const matches = this.idle
      .map((sequence) => ({ sequence, shared: sharedLength(sequence.tokens, prompt) }))
      .filter(({ sequence, shared }) => purpose !== "ahead" || this.lossInUse(sequence, shared) <= EXPENDABLE);
    if (matches.length === 0) throw new Error("No cache is free for working ahead. Try again when the chat has ended.");

    // A shared header is not worth the loss of another file's cache.
    const related = matches.filter(
      ({ sequence, shared }) => shared > 0 && shared * 2 >= Math.min(sequence.tokens.length, prompt.length),
    );
    const match = related.length > 0 ? related.reduce((a, b) => (b.shared > a.shared ? b : a)) : matches[0]!;

    const { sequence } = match;
    this.idle.splice(this.idle.indexOf(sequence), 1);
    if (purpose === "typing") this.inUse = { sequence, promptLength: prompt.length };
    else if (purpose === "other" && this.inUse?.sequence === sequence) this.inUse = undefined;
    return match;
  }

  giveBack(sequence: Sequence): void {
    this.idle.push(sequence);
  }

  private lossInUse(sequence: Sequence, shared: number): number {
    return this.inUse?.sequence === sequence ? Math.min(this.inUse.promptLength, sequence.tokens.length) - shared : 0;
  }
}

export function sharedLength(a: readonly number[], b: readonly number[]): number {
  const difference = a.findIndex((token, i) => token !== b[i]);
  return difference < 0 ? a.length : difference;
}
