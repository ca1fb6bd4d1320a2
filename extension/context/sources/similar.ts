import { dirname } from "node:path";
import type { SourceFile } from "../files/source-file.ts";
import { best, nearness } from "../index/nearness.ts";
import { COMMON } from "../index/postings.ts";
import type { IndexedFile } from "../index/symbol-index.ts";
import type { Candidate, Scene } from "./candidate.ts";
import { matchesIn, patternAt, type Pattern } from "./resemblance.ts";
import { windowAround } from "./window.ts";

const FILES_BY_WORDS = 12;
const TABS_SEARCHED = 6;
/** Over all other files, to bound the time of a query. */
const LINES_SEARCHED = 12_000;
const MOST_WINDOWS = 12;
/** Of the score that a perfect copy would get. */
const LEAST_SCORE = 0.06;

/** Code that resembles the lines around the cursor, with what follows it there. */
export function similar(scene: Scene): Candidate[] {
  const { document, shown, library } = scene;
  const pattern = patternAt(scene, (word) => library.index.rarity(word));
  const matches = filesToSearch(scene, pattern).flatMap((file) =>
    matchesIn(file, pattern, file === document ? shown : undefined).map(({ line, score }) => ({
      ...{ file, path: file.path, line },
      score: score * (0.8 + 0.2 * nearness(file.path, document.path)),
    })),
  );
  return best(matches, MOST_WINDOWS, ({ score }) => score)
    .filter(({ score }) => score >= LEAST_SCORE)
    .map(({ file, line }) => windowAround(file, line, 2, 1));
}

/** This file, the latest tabs, and the files that share the most rare words with the cursor's surroundings. */
function filesToSearch({ document, library, imported }: Scene, pattern: Pattern): SourceFile[] {
  const { index } = library;
  const shared = new Map<IndexedFile, number>();
  const credit = (files: IndexedFile[], weight: number): void => {
    for (const file of files) if (file.family === document.family) shared.set(file, (shared.get(file) ?? 0) + weight);
  };
  for (const [word, { weight }] of pattern.words) {
    const files = index.mentioning(word);
    if (files.length < COMMON) credit(files, weight);
  }
  credit(index.inFolder(dirname(document.path)).slice(0, COMMON), 0.01);
  credit(
    imported.flatMap(({ paths }) => index.get(paths[0]!) ?? []),
    0.01,
  );

  const ranked = best(
    shared.keys(),
    FILES_BY_WORDS + 1,
    (file) => shared.get(file)! * (0.5 + nearness(file.path, document.path)),
  );
  const tabs = library
    .tabs()
    .filter(({ family }) => family === document.family)
    .slice(0, TABS_SEARCHED);
  const files = new Set<SourceFile>([document]);
  let lines = 0;
  for (const { path } of [...ranked.slice(0, 3), ...tabs, ...ranked.slice(3)]) {
    const file = lines < LINES_SEARCHED ? library.get(path) : undefined;
    if (!file || files.has(file)) continue;
    files.add(file);
    lines += file.lines.length;
  }
  return [...files];
}
