import { sep } from "node:path";
import { best } from "../index/nearness.ts";
import { chooseExcerpts, lengthOf, type Reading } from "./excerpts.ts";
import { drawMap, itemsOf } from "./map.ts";
import { foldersOf, readmeOf } from "./overview.ts";
import { Question } from "./question.ts";
import type { Pack, PackQuery } from "./repository.ts";
import type { Survey, Surveyed } from "./survey.ts";

/** In characters. A longer map takes more time to read than it saves. */
const LONGEST_MAP = 12_000;
/** How many files are read: at least, at most, and one more for so many characters of code or of map. */
const READ = { least: 30, most: 150, perCode: 2000, perMap: 100 };
const FOLDERS_SHARE = 0.12;
const README_CHARACTERS = 2000;
/** How often a walk over the references starts at a file that matches the question, and not at any file. */
const FOCUS = 0.7;
/** The part of a file's score that its rank among the references decides. */
const CENTRALITY = 0.4;
/** The same in a folder that was asked for, where a file that matches no word is wanted too. */
const CENTRALITY_IN_FOLDER = 0.2;

/** Finds the files by what the index knows of them, and then reads the best ones to choose among their parts. */
export async function pack(survey: Survey, { folder, characters, codeShare, ...query }: PackQuery): Promise<Pack> {
  const all = survey.files();
  const question = new Question(query.question, all);
  const files = folder === undefined ? all : all.filter(({ path }) => path.startsWith(folder + sep));
  const matches = toUnit(question.scoreFiles(files));
  const ranks = survey.graph.rank(startsOf(all.length, files, matches));
  const central = toUnit(files.map(({ number }) => ranks.files[number]!));
  const read = (scores: number[], count: number): Promise<Reading[]> => readBest(survey, files, scores, count);

  const room = characters * codeShare;
  const isVague = folder === undefined && question.terms.length === 0;
  const scores = matches.map((match, index) => {
    // Ranks span orders of magnitude.
    const centrality = central[index]! ** 0.25;
    if (folder === undefined) return match * (1 - CENTRALITY + CENTRALITY * centrality);
    return match * (1 - CENTRALITY_IN_FOLDER) + centrality * CENTRALITY_IN_FOLDER;
  });
  const readings = room > 0 ? await read(scores, READ.least + room / READ.perCode) : [];
  const excerpts = isVague
    ? await readmeOf(survey, files, Math.min(room, README_CHARACTERS))
    : chooseExcerpts(readings, question, room, folder !== undefined);

  const names = new Map(files.map(({ path, name }) => [path, name]));
  const used = excerpts.reduce((sum, { path, text }) => sum + lengthOf(text, names.get(path)!), 0);
  const left = Math.min(LONGEST_MAP, characters - used);
  const { folders, length } = await foldersOf(survey, files, left * FOLDERS_SHARE);
  const standing = central.map((rank, index) => rank * question.standing(files[index]!));
  const mapped = await read(standing, READ.least + left / READ.perMap);
  const map = drawMap(
    mapped.flatMap((reading) => itemsOf(reading, ranks, question, excerpts)),
    left - length,
  );
  return { files: files.length, folders, map, excerpts };
}

function toUnit(scores: number[]): number[] {
  const top = scores.reduce((top, score) => Math.max(top, score), Number.MIN_VALUE);
  return scores.map((score) => score / top);
}

function startsOf(count: number, files: Surveyed[], matches: number[]): Float64Array {
  // Half of a repository matches some word, and would drown out the few files that match well.
  const sharpened = matches.map((match) => match ** 4);
  const sum = sharpened.reduce((sum, match) => sum + match, Number.MIN_VALUE);
  const starts = new Float64Array(count).fill((1 - FOCUS) / count);
  for (const [index, { number }] of files.entries()) starts[number]! += FOCUS * (sharpened[index]! / sum);
  return starts;
}

async function readBest(survey: Survey, files: Surveyed[], scores: number[], count: number): Promise<Reading[]> {
  const scored = files.map((file, index) => ({ path: file.path, file, score: scores[index]! }));
  const matching = scored.filter(({ score }) => score > 0);
  const chosen = best(matching, Math.min(count, READ.most), ({ score }) => score);
  const sources = await Promise.all(chosen.map(({ file }) => survey.read(file)));
  return chosen.flatMap(({ file, score }, index) => (sources[index] ? [{ file, score, source: sources[index] }] : []));
}
