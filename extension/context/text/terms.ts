// What a question in plain words is matched by: "parsing headers" shares two terms with `parseHeader`.
import { stemmer } from "stemmer";
import { LIMITS } from "../limits.ts";
import { hashOf, wordsOf } from "./words.ts";

/** Chinese has no spaces, so each of its characters counts as a word. */
const PART = /\p{sc=Han}|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|(?:(?!\p{sc=Han})[\p{Lo}\p{Lm}])+/gu;
/** A longer word is data. */
const LONGEST_WORD = 64;
/** V8 keeps a longer substring as a view, and a cache of those would hold on to whole files. */
const LONGEST_CACHED = 12;
const MOST_CACHED = 50_000;
const COUNT_BITS = 4;

const stems = new Map<string, number>();

/** The terms of a text in ascending order, each with the logarithm of its count in the lowest bits. */
export type PackedTerms = Uint32Array;

/** The term for a word as it is spelled. */
export function exactTerm(word: string): number {
  return hashOf(word) >>> 2;
}

/** "parseHTTPHeader2" has "parse", "HTTP" and "Header". */
export function partsOf(word: string): string[] {
  return word.length > LONGEST_WORD ? [] : (word.match(PART) ?? []);
}

export function stemTerm(part: string): number {
  let term = stems.get(part);
  if (term !== undefined) return term;
  term = exactTerm(stemmer(part));
  if (stems.size >= MOST_CACHED) stems.clear();
  if (part.length <= LONGEST_CACHED) stems.set(part, term);
  return term;
}

export function termsOf(word: string): number[] {
  return [...new Set([exactTerm(word), ...partsOf(word).map(stemTerm)])];
}

export function packTerms(text: string): PackedTerms {
  const words = new Map<string, number>();
  for (const word of wordsOf(text)) {
    const count = words.get(word) ?? 0;
    if (count > 0 || words.size < LIMITS.fileWords) words.set(word, count + 1);
  }
  const counts = new Map<number, number>();
  for (const [word, count] of words)
    for (const term of termsOf(word)) counts.set(term, (counts.get(term) ?? 0) + count);
  const pack = ([term, count]: [number, number]): number =>
    term * 2 ** COUNT_BITS + Math.min(2 ** COUNT_BITS - 1, Math.round(2 * Math.log2(count)));
  return Uint32Array.from(counts, pack).sort();
}

export function termIn(packed: number): number {
  return packed >>> COUNT_BITS;
}

/** To within a fifth, and 181 at most. */
export function countOf(terms: PackedTerms, term: number): number {
  let [low, high] = [0, terms.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (termIn(terms[middle]!) < term) low = middle + 1;
    else high = middle;
  }
  return low < terms.length && termIn(terms[low]!) === term ? 2 ** ((terms[low]! % 2 ** COUNT_BITS) / 2) : 0;
}
