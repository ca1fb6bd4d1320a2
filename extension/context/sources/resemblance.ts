import { distinctWords, type SourceFile } from "../files/source-file.ts";
import { LIMITS } from "../limits.ts";
import type { LineRange } from "../syntax/grammars.ts";
import { filledLines, isBlank } from "../text/lines.ts";
import { trailingWord } from "../text/words.ts";
import type { Scene } from "./candidate.ts";

const LINES_ABOVE = 10;
const LINES_BELOW = 3;
const DECAY = 0.75;
const BELOW_WEIGHT = 1;
const TYPED_WEIGHT = 1.5;
/** A word counts this much for being close by, and once more for being on the very line where the pattern has it. */
const LOOSE_WEIGHT = 1;
const LOOSE_ABOVE = 8;
const LOOSE_BELOW = 2;
const SIEVE = 4096;
const MATCHES_PER_FILE = 4;
const LINES_BETWEEN_MATCHES = 5;

/** The words around a cursor. Offsets count lines with text from the cursor's, negative above it. */
export interface Pattern {
  words: Map<number, { weight: number; places: { offset: number; weight: number }[] }>;
  /** 0 at the remainder of most hashes that are not in `words`, which is quicker to ask than the map. */
  sieve: Uint8Array;
  /** The cursor's line as far as it is typed, without indentation. */
  begun: string;
  /** What an exact copy would score. */
  perfect: number;
}

export function patternAt({ document, line, typed }: Scene, rarity: (word: number) => number): Pattern {
  const finished = typed.slice(0, typed.length - trailingWord(typed).length).slice(-LIMITS.lineCharacters);
  const rows = [
    { offset: 0, weight: TYPED_WEIGHT, words: distinctWords(finished) },
    ...filledLines(document.lines, line, -1, LINES_ABOVE).map((index, distance) => {
      return { offset: -1 - distance, weight: DECAY ** distance, words: document.wordsOn(index) };
    }),
    ...filledLines(document.lines, line, 1, LINES_BELOW).map((index, distance) => {
      return { offset: 1 + distance, weight: BELOW_WEIGHT * DECAY ** distance, words: document.wordsOn(index) };
    }),
  ];

  const pattern: Pattern = { words: new Map(), sieve: new Uint8Array(SIEVE), begun: typed.trimStart(), perfect: 0 };
  for (const row of rows) {
    for (const word of row.words) {
      // A long line must not outweigh its neighbours.
      const weight = (row.weight * rarity(word)) / Math.sqrt(row.words.length);
      const known = pattern.words.get(word) ?? { weight: 0, places: [] };
      known.places.push({ offset: row.offset, weight });
      known.weight = Math.max(known.weight, weight);
      pattern.words.set(word, known);
      pattern.sieve[word % SIEVE] = 1;
      pattern.perfect += weight;
    }
  }
  for (const { weight } of pattern.words.values()) pattern.perfect += LOOSE_WEIGHT * weight;
  return pattern;
}

/** The lines of `file` that best stand where the cursor stands in the pattern. An exact copy scores 1 or more. */
export function matchesIn(file: SourceFile, pattern: Pattern, except?: LineRange): { line: number; score: number }[] {
  const filled: number[] = [];
  file.lines.forEach((text, line) => {
    const isExcepted = except !== undefined && line >= except.first && line <= except.last;
    if (!isExcepted && (file.wordsOn(line).length > 0 || !isBlank(text))) filled.push(line);
  });

  // Each word votes for the lines that would be the cursor's if this were a copy.
  const scores = new Float64Array(filled.length);
  const votedUpTo = new Map<number, number>();
  filled.forEach((line, at) => {
    for (const word of file.wordsOn(line)) {
      const known = pattern.sieve[word % SIEVE] ? pattern.words.get(word) : undefined;
      if (!known) continue;
      for (const { offset, weight } of known.places) {
        if (at - offset >= 0 && at - offset < scores.length) scores[at - offset]! += weight;
      }
      const end = Math.min(scores.length, at + LOOSE_ABOVE + 1);
      for (let near = Math.max(votedUpTo.get(word) ?? 0, at - LOOSE_BELOW); near < end; near++) {
        scores[near]! += LOOSE_WEIGHT * known.weight;
      }
      votedUpTo.set(word, end);
    }
  });

  if (pattern.begun.length > 1) {
    const bonus = Math.min(pattern.begun.length, 16) / 16;
    filled.forEach((line, at) => {
      const text = file.lines[line]!;
      if (text.includes(pattern.begun)) scores[at] = scores[at]! * (1 + bonus) + 0.2 * bonus * pattern.perfect;
    });
  }

  const matches: { line: number; score: number }[] = [];
  while (matches.length < MATCHES_PER_FILE) {
    let top = 0;
    for (let at = 1; at < scores.length; at++) if (scores[at]! > scores[top]!) top = at;
    if (!scores[top]) break;
    matches.push({ line: filled[top]!, score: scores[top]! / pattern.perfect });
    scores.fill(0, Math.max(0, top - LINES_BETWEEN_MATCHES), top + LINES_BETWEEN_MATCHES + 1);
  }
  return matches;
}
