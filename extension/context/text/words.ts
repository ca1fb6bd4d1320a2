const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;

/** The identifiers and keywords of a text, in order. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** FNV-1a, cut to 30 bits so that V8 stores it unboxed. A collision costs a wasted look, never a wrong name. */
export function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}

/** The hashes of a text's words, each once. */
export function wordHashes(text: string): number[] {
  return [...new Set(wordsOf(text))].map(hashOf);
}

/** The part of a name that `text` ends in. */
export function trailingWord(text: string): string {
  let start = text.length;
  while (start > 0 && /[\p{L}\p{N}_$]/u.test(text[start - 1]!)) start--;
  return text.slice(start);
}
