/** One of the device's sequences, with the tokens whose keys and values it holds. */
export interface Sequence {
  readonly index: number;
  readonly tokens: number[];
}

/** Decides which sequence a prompt runs on, so that as little as possible is computed again. */
export class PrefixCache {
  /** The least recently used comes first. */
  private readonly idle: Sequence[];

  constructor(sequences: number) {
    this.idle = Array.from({ length: sequences }, (_, index) => ({ index, tokens: [] }));
  }

  /** Takes a sequence, cut back to a prefix of `prompt`. The last token is always left to compute, for its logits. */
  take(prompt: readonly number[]): Sequence {
    const matches = this.idle.map((sequence) => ({ sequence, shared: sharedLength(sequence.tokens, prompt) }));
    const best = matches.reduce((a, b) => (b.shared > a.shared ? b : a));
    // A shared header is not worth the loss of another file's cache.
    const related = best.shared * 2 >= Math.min(best.sequence.tokens.length, prompt.length);
    const { sequence, shared } = related ? best : matches[0]!;

    this.idle.splice(this.idle.indexOf(sequence), 1);
    sequence.tokens.length = Math.min(shared, prompt.length - 1);
    return sequence;
  }

  giveBack(sequence: Sequence): void {
    this.idle.push(sequence);
  }
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const difference = a.findIndex((token, i) => token !== b[i]);
  return difference < 0 ? a.length : difference;
}
