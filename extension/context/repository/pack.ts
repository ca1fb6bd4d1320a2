import { dirname, sep } from "node:path";
import { best } from "../index/nearness.ts";
import { chooseExcerpts, lengthOf, type Reading } from "./excerpts.ts";
import { drawMap, itemsOf } from "./map.ts";
import { Question } from "./question.ts";
import type { Excerpt, Pack, PackQuery } from "./repository.ts";
import type { Survey, Surveyed } from "./survey.ts";

/** In characters. A longer map takes more time to read than it saves. */
const LONGEST_MAP = 12_000;
const MOST_READ = 150;
const FOLDERS_SHARE = 0.12;
const README_CHARACTERS = 2000;
/** How often a walk over the references starts at a file that matches the question, and not at any file. */
const FOCUS = 0.7;
/** The part of a file's score that its rank among the references decides. */
const CENTRALITY = 0.4;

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
    const centrality = central[index]! ** 0.25;
    return folder === undefined ? match * (1 - CENTRALITY + CENTRALITY * centrality) : (match + centrality / 5) / 1.2;
  });
  const readings = room > 0 ? await read(scores, 30 + room / 2000) : [];
  const excerpts = isVague
    ? await readmeOf(survey, files, Math.min(room, README_CHARACTERS))
    : chooseExcerpts(readings, question, room, folder !== undefined);

  const names = new Map(files.map(({ path, name }) => [path, name]));
  const used = excerpts.reduce((sum, excerpt) => sum + lengthOf(excerpt, names.get(excerpt.path)!), 0);
  const left = Math.min(LONGEST_MAP, characters - used);
  const { folders, length } = await foldersOf(survey, files, left * FOLDERS_SHARE);
  const standing = central.map((rank, index) => rank * question.standing(files[index]!));
  const mapped = await read(standing, 10 + left / 100);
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
  const chosen = best(matching, Math.min(count, MOST_READ), ({ score }) => score);
  const sources = await Promise.all(chosen.map(({ file }) => survey.read(file)));
  return chosen.flatMap(({ file, score }, index) => (sources[index] ? [{ file, score, source: sources[index] }] : []));
}

/** For a question that names nothing, such as "What is this?". */
async function readmeOf(survey: Survey, files: Surveyed[], characters: number): Promise<Excerpt[]> {
  const readmes = files.filter(({ name }) => /^([^/]+\/)?readme(\.\w+)?$/i.test(name));
  const [file] = best(readmes, 1, ({ name }) => -name.length);
  const lines = (file && (await survey.read(file))?.lines) ?? [];
  const start = `${lines.join("\n").trimEnd()}\n`.slice(0, Math.max(0, characters - 50));
  const text = start.slice(0, start.lastIndexOf("\n") + 1);
  return file && text.trim() ? [{ path: file.path, first: 0, last: text.split("\n").length - 2, text }] : [];
}

/** The folders with the most files, so each after those that hold it. */
async function foldersOf(
  survey: Survey,
  files: Surveyed[],
  characters: number,
): Promise<Pick<Pack, "folders"> & { length: number }> {
  const counted = new Map<string, { path: string; files: number; name: string; sample: Surveyed }>();
  for (const sample of files) {
    let [path, name] = [dirname(sample.path), dirname(sample.name)];
    for (; name !== dirname(name); [path, name] = [dirname(path), dirname(name)]) {
      if (!counted.has(path)) counted.set(path, { path, name, files: 0, sample });
      counted.get(path)!.files++;
    }
  }
  const folders: Pack["folders"] = [];
  let length = 0;
  for (const { path, name, files, sample } of best(
    counted.values(),
    Infinity,
    (it) => it.files / 4 ** it.name.split("/").length,
  )) {
    if (length + name.length + 8 > characters) break;
    if (!(await survey.admits(sample))) continue;
    length += name.length + 8;
    folders.push({ path, files });
  }
  return { folders: folders.sort((a, b) => (a.path < b.path ? -1 : 1)), length };
}
