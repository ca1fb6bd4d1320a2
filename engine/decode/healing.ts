import type { Tokenizer } from "../text/tokenizer.ts";
import type { Bytes } from "../text/vocabulary.ts";

/** A prompt whose last bytes were taken off, and which the output must therefore start with. */
export interface HealedPrompt {
  tokens: number[];
  owed: Bytes;
}

/** A half-typed word or run of signs seldom breaks into more tokens than this. */
const MAX_TOKENS_REMOVED = 8;

/**
 * Token healing. A prompt that ends in `ret` ends in a token that the model has never seen followed by `urn`. So the
 * unfinished end is taken off the prompt, and the model writes it again in the tokens that it prefers.
 */
export class Healer {
  /** Every text token in the order of its bytes, so that those with a common prefix are neighbours. */
  private readonly sorted: { token: number; bytes: Bytes }[] = [];

  constructor(private readonly tokenizer: Tokenizer) {
    for (let token = 0; token < tokenizer.size; token++) {
      const bytes = tokenizer.isText(token) && tokenizer.bytes(token);
      if (bytes) this.sorted.push({ token, bytes });
    }
    this.sorted.sort((a, b) => (a.bytes < b.bytes ? -1 : a.bytes > b.bytes ? 1 : 0));
  }

  /** Takes off the longest end of `prompt` that some longer token starts with. One token always stays. */
  heal(prompt: readonly number[]): HealedPrompt {
    let healed = { length: prompt.length, owed: "" };
    let tail = "";
    for (let length = prompt.length - 1; length >= Math.max(1, prompt.length - MAX_TOKENS_REMOVED); length--) {
      const bytes = this.tokenizer.isText(prompt[length]!) && this.tokenizer.bytes(prompt[length]!);
      if (!bytes) break;
      tail = bytes + tail;
      if (this.sorted[this.firstFrom(`${tail}\0`)]?.bytes.startsWith(tail)) healed = { length, owed: tail };
    }
    return { tokens: prompt.slice(0, healed.length), owed: healed.owed };
  }

  /** The tokens that agree with `owed`: those that start with it, and those that it starts with. */
  allowed(owed: Bytes): number[] {
    const matches = this.between(owed, `${owed}\u0100`);
    for (let length = 1; length < owed.length; length++) {
      matches.push(...this.between(owed.slice(0, length), `${owed.slice(0, length)}\0`));
    }
    return matches;
  }

  private between(low: Bytes, high: Bytes): number[] {
    return this.sorted.slice(this.firstFrom(low), this.firstFrom(high)).map(({ token }) => token);
  }

  private firstFrom(bytes: Bytes): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sorted[middle]!.bytes < bytes) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
