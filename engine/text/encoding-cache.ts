import type { Tokenizer } from "./tokenizer.ts";

/** Enough for the prompts of several files, and for the longer forms that were tried while fitting them. */
const MAX_CHARACTERS = 2 ** 21;
/** What an entry costs besides its text, so that short ones cannot pile up. */
const ENTRY_CHARACTERS = 256;

/** Remembers the tokens of the parts of a prompt that stay the same from one keystroke to the next. */
export class EncodingCache {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, readonly number[]>();
  private characters = 0;

  constructor(private readonly tokenizer: Tokenizer) {}

  encode(text: string): readonly number[] {
    const tokens = this.entries.get(text) ?? this.tokenizer.encode(text);
    if (!this.entries.delete(text)) this.characters += text.length + ENTRY_CHARACTERS;
    this.entries.set(text, tokens);
    for (const oldest of this.entries.keys()) {
      if (this.characters <= MAX_CHARACTERS) break;
      this.entries.delete(oldest);
      this.characters -= oldest.length + ENTRY_CHARACTERS;
    }
    return tokens;
  }

  /** The tokens of `stable + typed`. Only the end of `stable` is encoded again. */
  encodeJoined(stable: string, typed: string): number[] {
    const seam = this.tokenizer.lastSeam(stable);
    const end = this.tokenizer.encode(stable.slice(seam) + typed, { continuation: seam > 0 });
    return this.encode(stable.slice(0, seam)).concat(end);
  }
}
