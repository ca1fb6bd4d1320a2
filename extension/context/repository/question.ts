import { countOf, exactTerm, partsOf, stemTerm, termsOf, type PackedTerms } from "../text/terms.ts";
import { wordsOf } from "../text/words.ts";
import { STANDING } from "./standing.ts";
import type { Surveyed } from "./survey.ts";

/** Words that any question may have. Code seldom has them, so they would pass for rare and telling ones. */
const FILLERS = new Set(
  `a about also an and any are as at be been but by can could did do does doing for from had has have here how i if in
  into is it its just me my no not of on or our should so some such than that the their them then there these they this
  those to us was we were what when where which while who why will with would you your s t don doesn
  please tell show give explain describe summarize overview architecture structured organized organised work works happen happens implemented
  code codebase project repo repository fix fixes fixed bug feat chore refactor add added adds use used using make`.split(
    /\s+/,
  ),
);
/** A pasted log has thousands, and the rarest tell the most. */
const MOST_TERMS = 48;
const MOST_WORDS = 400;

/** What counts beside a match in the text: a part of a name that was asked for whole, a path, a name that is defined. */
const WEIGHTS = { part: 0.7, path: 0.6, names: 0.3 };
const TESTS_ASKED_FOR = 0.9;
/** BM25's parameters. */
const [K1, B] = [1.2, 0.5];

/** The share of a term's weight that a text earns which is `length` times as long as is usual. */
function saturation(count: number, length: number): number {
  return count / (count + K1 * (1 - B + B * length));
}

/** The terms of a question, each weighed by how few files have it. */
export class Question {
  readonly terms: { term: number; weight: number }[];
  private readonly isAboutTests: boolean;
  private readonly known = new Map<string, number[]>();

  constructor(text: string, files: Surveyed[]) {
    const asked = new Map<number, number>();
    const words = [...new Set(wordsOf(text))].filter((word) => !FILLERS.has(word.toLowerCase()));
    for (const word of words.slice(0, MOST_WORDS)) {
      const parts = partsOf(word);
      const add = (term: number, weight: number): unknown => asked.set(term, Math.max(asked.get(term) ?? 0, weight));
      if (parts.length > 1) add(exactTerm(word), 1);
      for (const part of parts)
        if (!FILLERS.has(part.toLowerCase())) add(stemTerm(part), parts.length > 1 ? WEIGHTS.part : 1);
    }
    this.isAboutTests = /\btest(s|ed|ing)?\b/i.test(text);
    this.terms = [...asked]
      .map(([term, weight]) => {
        const has = ({ terms, titles }: Surveyed): boolean => countOf(terms, term) + countOf(titles.path, term) > 0;
        const holders = files.reduce((count, file) => count + Number(has(file)), 0);
        return { term, weight: holders && weight * Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5)) };
      })
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_TERMS);
  }

  standing({ role }: Surveyed): number {
    if (role === "test" && this.isAboutTests) return TESTS_ASKED_FOR;
    return STANDING[role];
  }

  /** By the files' order. */
  scoreFiles(files: Surveyed[]): number[] {
    const usual = files.reduce((sum, { characters }) => sum + characters, 1) / files.length;
    return files.map((file) => {
      const text = this.sum((term) => saturation(countOf(file.terms, term), file.characters / usual));
      const titles = WEIGHTS.path * this.weightIn(file.titles.path) + WEIGHTS.names * this.weightIn(file.titles.names);
      return (text + titles) * this.standing(file);
    });
  }

  /** `length` is relative to that of a usual chunk. */
  scoreText(text: string, length: number): number {
    const counts = this.terms.map(() => 0);
    for (const word of wordsOf(text)) for (const index of this.indicesOf(word)) counts[index]!++;
    return this.sum((_, index) => saturation(counts[index]!, length));
  }

  /** The weight of the terms that a name has. */
  scoreName(name: string): number {
    return this.indicesOf(name).reduce((sum, index) => sum + this.terms[index]!.weight, 0);
  }

  private weightIn(terms: PackedTerms): number {
    return this.sum((term) => Math.sign(countOf(terms, term)));
  }

  private sum(shareOf: (term: number, index: number) => number): number {
    return this.terms.reduce((sum, { term, weight }, index) => sum + weight * shareOf(term, index), 0);
  }

  private indicesOf(word: string): number[] {
    let indices = this.known.get(word);
    if (!indices) {
      const terms = termsOf(word);
      indices = this.terms.flatMap(({ term }, index) => (terms.includes(term) ? [index] : []));
      this.known.set(word, indices);
    }
    return indices;
  }
}
