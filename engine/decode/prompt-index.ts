import { sharedLength } from "./prefix-cache.ts";
import { BREAK, TextIndex } from "./text-index.ts";
import type { TokenTable } from "./token-table.ts";

/** The text of a sequence's prompt, kept between jobs so that each indexes only what has changed. */
export class PromptIndex {
  private readonly index = new TextIndex();
  private tokens: readonly number[] = [];
  /** Where each token starts in the text, and where the last one ends. */
  private readonly offsets = [0];

  constructor(private readonly table: TokenTable) {}

  /** The index of `prompt` alone. What the caller appends to it lasts until the next call. */
  of(prompt: readonly number[]): TextIndex {
    const shared = sharedLength(this.tokens, prompt);
    this.index.cutBack(this.offsets[shared]!);
    this.offsets.length = shared + 1;
    for (const token of prompt.slice(shared)) {
      this.index.append(this.table.bytes(token) ?? BREAK);
      this.offsets.push(this.index.length);
    }
    this.tokens = prompt;
    return this.index;
  }
}
