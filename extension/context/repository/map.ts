import { shortened } from "../../text/shorten.ts";
import { isField, nest, type Nested } from "../syntax/nesting.ts";
import { headerFrom } from "../text/headers.ts";
import type { Reading } from "./excerpts.ts";
import type { Ranks } from "./graph.ts";
import type { Question } from "./question.ts";
import type { Excerpt, MappedFile } from "./repository.ts";

const LONGEST_SIGNATURE = 120;
/** A line's number, indentation and end. */
const MARGIN = 8;
/** The part of its file's rank that a definition has when nothing refers to it, and when it is all that is asked for. */
const [UNUSED, ASKED] = [0.02, 1];
/** The same for the file's name alone, which costs little and tells much. */
const NAME = 0.15;
/** Each further definition from one file is worth this much less, so that the map is wide as well as deep. */
const DECAY = 0.93;

interface Item {
  reading: Reading;
  /** Undefined for the file's name alone. */
  entry?: Nested;
  score: number;
}

/** The definitions that matter most and fit, each under its file and its type. */
export function drawMap(items: Item[], characters: number): MappedFile[] {
  const drawn = new Map<Reading, Map<number, MappedFile["signatures"][number]>>();
  for (const { reading, entry } of items.toSorted((a, b) => b.score - a.score)) {
    if (characters < MARGIN) break;
    const lines = drawn.get(reading) ?? new Map<number, MappedFile["signatures"][number]>();
    const added = lineage(entry)
      .map(({ line }, depth) => ({ line, depth }))
      .filter(({ line }, depth, all) => !lines.has(line) && line !== all[depth - 1]?.line)
      .map((place) => ({ ...place, text: signatureAt(reading.source.lines, place.line) }));
    const heading = drawn.has(reading) ? 0 : reading.file.name.length + 1;
    const cost = added.reduce((sum, { text, depth }) => sum + text.length + 2 * depth + MARGIN, heading);
    if (cost > characters) continue;
    characters -= cost;
    for (const signature of added) lines.set(signature.line, signature);
    drawn.set(reading, lines);
  }
  return [...drawn]
    .sort(([a], [b]) => a.file.number - b.file.number)
    .map(([{ file }, lines]) => ({ path: file.path, signatures: [...lines.values()].sort((a, b) => a.line - b.line) }));
}

/** What the map could show of a file, and the excerpts do not. */
export function itemsOf(reading: Reading, ranks: Ranks, question: Question, excerpts: Excerpt[]): Item[] {
  const { file, source } = reading;
  const quoted = excerpts.filter(({ path }) => path === file.path);
  const isQuoted = ({ line }: Nested): boolean => quoted.some(({ first, last }) => first <= line && line <= last);
  const rank = ranks.files[file.number]! * question.standing(file);
  const whole = question.terms.reduce((sum, { weight }) => sum + weight, Number.MIN_VALUE);
  const scoreOf = (entry: Nested): number => {
    const own = rank * (UNUSED + (ASKED * question.scoreName(entry.name)) / whole);
    return (own + ranks.through(file, entry.name)) * (entry.kind === "value" ? 0.5 : 1);
  };
  const definitions = nest(source.outline())
    .filter((entry) => !isField(entry) && !isQuoted(entry))
    .map((entry) => ({ reading, entry, score: scoreOf(entry) }))
    .sort((a, b) => b.score - a.score)
    .map((item, index) => ({ ...item, score: item.score * DECAY ** index }));
  const isHidden = /(^|\/)\./.test(file.name);
  return [{ reading, score: rank * (isHidden ? UNUSED : NAME) }, ...definitions];
}

function lineage(entry: Nested | undefined): Nested[] {
  return entry ? [...lineage(entry.parent), entry] : [];
}

function signatureAt(lines: readonly string[], first: number): string {
  const header = headerFrom(lines, first).map((line) => lines[line]!.slice(0, 4 * LONGEST_SIGNATURE).trim());
  const text = header
    .join(" ")
    .replace(/(?<=[([]) |,? (?=[)\]])/g, "")
    .replace(/\s*(=>?\s*)?[{:]$/, "")
    .replace(/\($/, "(…)");
  return shortened(text, LONGEST_SIGNATURE);
}
