const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const IS_WORD_PART = Uint8Array.from({ length: 2 ** 16 }, (_, code) =>
  Number(/[\p{L}\p{N}_]/u.test(String.fromCharCode(code))),
);

/** FNV-1a, cut to 30 bits so that V8 stores it unboxed. A collision costs a wasted look, never a wrong name. */
const SEED = 0x811c9dc5 | 0;
const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** The identifiers and keywords of a text, in order. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function hashOf(word: string): number {
  let hash = SEED;
  for (let index = 0; index < word.length; index++) hash = mix(hash, word.charCodeAt(index));
  return hash >>> 2;
}

/** `wordsOf(text).map(hashOf)` without making a string, as each query hashes thousands of lines. */
export function wordHashes(text: string): number[] {
  const hashes: number[] = [];
  for (let index = 0; index < text.length; index++) {
    let code = text.charCodeAt(index);
    if (!IS_WORD_PART[code] || (code >= 48 && code <= 57)) continue;
    let hash = SEED;
    do hash = mix(hash, code);
    while (++index < text.length && IS_WORD_PART[(code = text.charCodeAt(index))]);
    hashes.push(hash >>> 2);
  }
  return hashes;
}

/** The part of a name that `text` ends in. */
export function trailingWord(text: string): string {
  let start = text.length;
  while (start > 0 && (IS_WORD_PART[text.charCodeAt(start - 1)] || text[start - 1] === "$")) start--;
  return text.slice(start);
}
