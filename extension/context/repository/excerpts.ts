import type { SourceFile } from "../files/source-file.ts";
import { nest, ownerOf } from "../syntax/nesting.ts";
import { isBlank } from "../text/lines.ts";
import { chunksOf, type Chunk } from "./chunks.ts";
import type { Question } from "./question.ts";
import type { Excerpt } from "./repository.ts";
import type { Surveyed } from "./survey.ts";

/** A heading's and a fence's characters, besides the file's name. */
const HEADING = 36;
const USUAL_CHUNK = 800;
/** Of a chunk's score, the part that is its file's. */
const FILE = 0.4;
/** What a match in a definition's name, and in its type's, counts beside one in its text. */
const [TITLE, OWNER] = [1, 0.3];
/** The part of the best score that a chunk needs to be worth reading. It rises with each character that is sent. */
const BAR = { start: 0.15, rise: 0.3 / 100_000 };

/** A file that has been read, with how well it answers the question as a whole, from 0 to 1. */
export interface Reading {
  file: Surveyed;
  source: SourceFile;
  score: number;
}

interface Scored extends Chunk {
  reading: Reading;
  characters: number;
  score: number;
}

/** The best chunks that fit. Without `fills`, those that are far worse than the best stay out even so. */
export function chooseExcerpts(readings: Reading[], question: Question, characters: number, fills: boolean): Excerpt[] {
  const all = readings.flatMap((reading) => scoreChunks(reading, question));
  const top = all.reduce((top, { score }) => Math.max(top, score), Number.MIN_VALUE);
  for (const chunk of all) chunk.score = (1 - FILE) * (chunk.score / top) + FILE * chunk.reading.score;
  const ranked = all.toSorted((a, b) => b.score - a.score);

  const chosen = new Map<Reading, Scored[]>();
  let used = 0;
  for (const chunk of ranked) {
    if (!fills && chunk.score <= (BAR.start + BAR.rise * used) * ranked[0]!.score) break;
    const others = chosen.get(chunk.reading) ?? [];
    const adjoins = others.some((other) => isJoined(other, chunk) || isJoined(chunk, other));
    const cost = chunk.characters + (adjoins ? 0 : lengthOf("", chunk.reading.file.name));
    if (used + cost > characters) continue;
    used += cost;
    others.push(chunk);
    chosen.set(chunk.reading, others);
  }
  return [...chosen.values()].reverse().flatMap(join);
}

/** Of an excerpt from the file `name`, as it will stand in a prompt. */
export function lengthOf(text: string, name: string): number {
  return text.length + HEADING + name.length;
}

function scoreChunks(reading: Reading, question: Question): Scored[] {
  const { source, file } = reading;
  return chunksOf(source, nest(source.outline())).flatMap((chunk) => {
    const text = source.lines.slice(chunk.first, chunk.last + 1).join("\n");
    if (isBlank(text)) return [];
    const { entry } = chunk;
    const title = entry ? TITLE * question.scoreName(entry.name) + OWNER * question.scoreName(ownerOf(entry)) : 0;
    const score = question.scoreText(text, text.length / USUAL_CHUNK) + title;
    return [{ ...chunk, reading, characters: text.length + 1, score: score * question.standing(file) }];
  });
}

/** Whether only blank lines lie between them. */
function isJoined(above: Scored, below: Scored): boolean {
  const gap = below.first - above.last - 1;
  return gap >= 0 && gap <= 2 && above.reading.source.lines.slice(above.last + 1, below.first).every(isBlank);
}

function join(chunks: Scored[]): Excerpt[] {
  const runs: Scored[] = [];
  for (const chunk of chunks.sort((a, b) => a.first - b.first)) {
    if (runs.length > 0 && isJoined(runs.at(-1)!, chunk)) runs.at(-1)!.last = chunk.last;
    else runs.push(chunk);
  }
  return runs.map(({ reading: { file, source }, first, last, entry }) => {
    while (isBlank(source.lines[first]!)) first++;
    while (isBlank(source.lines[last]!)) last--;
    const owner = entry && (entry.line < first ? entry : entry.parent)?.name;
    return { path: file.path, first, last, text: `${source.lines.slice(first, last + 1).join("\n")}\n`, owner };
  });
}
