import type { Tokenizer } from "../text/tokenizer.ts";
import type { Bytes } from "../text/vocabulary.ts";

/** Neighbouring rows of a `TokenTable`, from `start` up to but without `end`. */
export interface Rows {
  start: number;
  end: number;
}

/** Every text token in the order of its bytes, so that those with a common prefix are neighbours, as in a trie. */
export class TokenTable {
  /** The tokens that end a text. */
  readonly ends: Uint32Array;
  readonly all: Rows;
  private readonly sorted: Uint32Array;
  private readonly spellings: (Bytes | undefined)[];

  constructor(readonly tokenizer: Tokenizer) {
    const spellings = (this.spellings = Array.from({ length: tokenizer.size }, (_, token) => tokenizer.bytes(token)));
    const tokens = [...spellings.keys()];
    const text = tokens.filter((token) => tokenizer.isText(token) && spellings[token]);
    text.sort((a, b) => (spellings[a]! < spellings[b]! ? -1 : spellings[a]! > spellings[b]! ? 1 : 0));
    this.sorted = Uint32Array.from(text);
    this.ends = Uint32Array.from(tokens.filter((token) => spellings[token] === undefined));
    this.all = { start: 0, end: text.length };
  }

  /** The tokenizer's `bytes`, worked out once. */
  bytes(token: number): Bytes | undefined {
    return this.spellings[token];
  }

  tokens({ start, end }: Rows): Uint32Array {
    return this.sorted.subarray(start, end);
  }

  /** Among `rows`, which agree on their first `depth` bytes, those whose next byte is from `low` to `high`. */
  narrow(rows: Rows, depth: number, low: number, high: number = low): Rows {
    const start = this.firstFrom(rows, depth, low);
    return { start, end: this.firstFrom({ start, end: rows.end }, depth, high + 1) };
  }

  /** Among `rows`, which agree on their first `depth` bytes, those that have no more. */
  ending(rows: Rows, depth: number): Rows {
    return { start: rows.start, end: this.firstFrom(rows, depth, 0) };
  }

  startingWith(bytes: Bytes): Rows {
    let rows = this.all;
    for (let depth = 0; depth < bytes.length && rows.start < rows.end; depth++) {
      rows = this.narrow(rows, depth, bytes.charCodeAt(depth));
    }
    return rows;
  }

  private firstFrom({ start, end }: Rows, depth: number, byte: number): number {
    while (start < end) {
      const middle = (start + end) >> 1;
      const bytes = this.spellings[this.sorted[middle]!]!;
      if (depth < bytes.length && bytes.charCodeAt(depth) >= byte) end = middle;
      else start = middle + 1;
    }
    return start;
  }
}
