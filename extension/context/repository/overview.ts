// What a pack tells of a repository whatever the question.
import { dirname } from "node:path";
import { best } from "../index/nearness.ts";
import { lengthOf } from "./excerpts.ts";
import type { Excerpt, Pack } from "./repository.ts";
import type { Survey, Surveyed } from "./survey.ts";

/** A folder's count of files and its comma, in characters. */
const COUNT = 8;
/** A folder needs this many times the files of one a level further out to be listed before it. */
const DEPTH_COST = 4;

/** For a question that names nothing, such as "What is this?". */
export async function readmeOf(survey: Survey, files: Surveyed[], characters: number): Promise<Excerpt[]> {
  const readmes = files.filter(({ name }) => /^([^/]+\/)?readme(\.\w+)?$/i.test(name));
  const [file] = best(readmes, 1, ({ name }) => -name.length);
  const lines = (file && (await survey.read(file))?.lines) ?? [];
  const start = `${lines.join("\n").trimEnd()}\n`.slice(0, Math.max(0, characters - lengthOf("", file?.name ?? "")));
  const text = start.slice(0, start.lastIndexOf("\n") + 1);
  return file && text.trim() ? [{ path: file.path, first: 0, last: text.split("\n").length - 2, text }] : [];
}

/** The largest and outermost folders that fit, and their length. */
export async function foldersOf(
  survey: Survey,
  files: Surveyed[],
  characters: number,
): Promise<Pick<Pack, "folders"> & { length: number }> {
  const counted = new Map<string, { path: string; files: number; name: string; sample: Surveyed }>();
  for (const siblings of Map.groupBy(files, ({ path }) => dirname(path)).values()) {
    const sample = siblings[0]!;
    let [path, name] = [dirname(sample.path), dirname(sample.name)];
    for (; name !== dirname(name); [path, name] = [dirname(path), dirname(name)]) {
      if (!counted.has(path)) counted.set(path, { path, name, files: 0, sample });
      counted.get(path)!.files += siblings.length;
    }
  }
  const folders: Pack["folders"] = [];
  let length = 0;
  for (const { path, name, files, sample } of best(
    counted.values(),
    Infinity,
    (it) => it.files / DEPTH_COST ** it.name.split("/").length,
  )) {
    if (length + name.length + COUNT > characters) break;
    if (!(await survey.admits(sample))) continue;
    length += name.length + COUNT;
    folders.push({ path, files });
  }
  return { folders: folders.sort((a, b) => (a.path < b.path ? -1 : 1)), length };
}
