import type { Bytes } from "../text/vocabulary.ts";

/** Stands between texts, and for a control token. It is no byte, so no match or continuation crosses it. */
export const BREAK = "\u0100";
/** A longer match predicts no better. */
export const LONGEST_MATCH = 64;

/** The long key finds a good match however distant it is, and the short ones find something recent. */
const KEY_LENGTHS = [12, 4, 1];
const BUCKETS = 2 ** 14;
const PLACES_TRIED = 32;

export interface Match {
  /** In bytes, with a run of white space counted once, since indentation says little of what follows. */
  length: number;
  continuation: Bytes;
}

/** Finds what followed a text's last bytes before, with hash chains as in LZ77. No cost grows with the text's size. */
export class TextIndex {
  private readonly text: number[] = [];
  /** A place is the offset where a key ends. `latest` has each bucket's last one, and `earlier` the one before each. */
  private readonly chains = KEY_LENGTHS.map((keyLength) => ({
    keyLength,
    latest: new Int32Array(BUCKETS),
    earlier: [0],
  }));

  get length(): number {
    return this.text.length;
  }

  append(bytes: Bytes): void {
    for (let i = 0; i < bytes.length; i++) {
      const place = this.text.push(bytes.charCodeAt(i));
      for (const { keyLength, latest, earlier } of this.chains) {
        const bucket = bucketOf(this.text, keyLength);
        earlier.push(latest[bucket]!);
        latest[bucket] = place;
      }
    }
  }

  cutBack(length: number): void {
    for (; this.text.length > length; this.text.pop()) {
      for (const { keyLength, latest, earlier } of this.chains) latest[bucketOf(this.text, keyLength)] = earlier.pop()!;
    }
  }

  /** The longest match for the end of `tail`, or the latest of several, with at most `wanted` bytes of what follows. */
  find(tail: Bytes, wanted: number): Match | undefined {
    const query = Array.from(tail.slice(-LONGEST_MATCH), (byte) => byte.charCodeAt(0));
    let best = { place: 0, length: 0 };
    for (const { keyLength, latest, earlier } of this.chains) {
      let place = latest[bucketOf(query, keyLength)]!;
      for (let tried = 0; place > 0 && tried < PLACES_TRIED; tried++, place = earlier[place]!) {
        const length = this.text[place]! <= 0xff ? this.matchLength(query, place) : 0;
        if (length > best.length) best = { place, length };
      }
    }
    if (best.length === 0) return undefined;
    const following = String.fromCharCode(...this.text.slice(best.place, best.place + wanted));
    return { length: best.length, continuation: following.split(BREAK, 1)[0]! };
  }

  private matchLength(query: number[], place: number): number {
    let length = 0;
    for (let i = query.length - 1; i >= 0 && place > 0 && query[i] === this.text[--place]; i--) {
      if (query[i]! > 0x20 || query[i] !== query[i + 1]) length++;
    }
    return length;
  }
}

function bucketOf(text: readonly number[], keyLength: number): number {
  let hash = 0;
  for (let i = Math.max(0, text.length - keyLength); i < text.length; i++)
    hash = Math.imul(hash + text[i]!, 0x9e3779b1);
  return (hash >>> 16) % BUCKETS;
}
