import { parsePatch } from "diff";
import { languageOf } from "../../extension/context/syntax/languages.ts";
import { git } from "../git.ts";

const MOST = { files: 4, places: 12 };
const TESTS = /(^|[/_.-])(tests?|specs?)[/_.-]/;

/** A line of a commit's parent, counted from 1, that the commit changed or added to. */
export interface Place {
  name: string;
  line: number;
}

export interface Commit {
  parent: string;
  subject: string;
  places: Place[];
}

/** The latest commits that make a small change to code other than tests, and say what in at least four words. */
export function latestCommits(repository: string, count: number): Commit[] {
  const commits: Commit[] = [];
  for (const line of git(repository, ["log", "--min-parents=1", "--max-parents=1", "--format=%H %P %s"]).split("\n")) {
    const [id, parent, ...words] = line.split(" ");
    if (commits.length === count) break;
    if (words.length < 4 || /\b(bump|release|version|typos?)\b/i.test(line)) continue;
    const patches = parsePatch(git(repository, ["diff", "-U0", "--no-prefix", "--diff-filter=M", parent!, id!]));
    const places = patches
      .filter(({ oldFileName: name }) => name && languageOf(name) && !TESTS.test(name))
      .flatMap(({ oldFileName, hunks }) => hunks.map(({ oldStart }) => ({ name: oldFileName!, line: oldStart })));
    const files = new Set(places.map(({ name }) => name)).size;
    if (files === 0 || files > MOST.files || places.length > MOST.places) continue;
    commits.push({ parent: parent!, subject: words.join(" "), places });
  }
  return commits;
}
