import { Grammars, type LineRange } from "../../extension/context/syntax/grammars.ts";
import { languageOf } from "../../extension/context/syntax/languages.ts";
import { outlineOf } from "../../extension/context/syntax/outline.ts";
import { withLf } from "../../extension/workspace/text/lines.ts";
import { TEST_FILE } from "../completion/repository.ts";
import { sample } from "../completion/statistics.ts";
import { git } from "../git.ts";
import type { Random } from "../seeded/random.ts";

const LINES = { least: 20, most: 200 };
const COMMITS_READ = 2000;

/** A function that a commit changed. */
export interface Edit {
  commit: string;
  /** The commit's subject. */
  instruction: string;
  name: string;
  /** The file before the commit, and the function's place in it. */
  text: string;
  region: LineRange;
  /** The function after the commit. */
  rewritten: string;
}

/** Up to `count` edits, each from another commit, however much or little of its function that changed. */
export async function editsOf(repository: string, count: number, random: Random): Promise<Edit[]> {
  const show = (file: string): string => withLf(git(repository, ["show", file]));
  const grammars = new Grammars("dist/grammars");
  const commits = git(repository, [
    "log",
    "--no-merges",
    "--diff-filter=M",
    "--name-only",
    "--format=%x00%h%n%s",
    `-${COMMITS_READ}`,
  ]);

  const edits: Edit[] = [];
  for (const entry of sample(commits.split("\0").slice(1), COMMITS_READ, random)) {
    if (edits.length === count) break;
    const [commit, instruction, ...names] = entry.split("\n") as [string, string, ...string[]];
    const [name] = sample(
      names.filter((name) => languageOf(name) && !TEST_FILE.test(name)),
      1,
      random,
    );
    if (name === undefined) continue;
    const [text, after] = [show(`${commit}^:${name}`), show(`${commit}:${name}`)];
    const [old, rewritten] = [await functionsIn(grammars, name, text), await functionsIn(grammars, name, after)];
    const changed = [...old].filter(([key, { code }]) => (rewritten.get(key)?.code ?? code) !== code);
    const fitting = changed.filter(
      ([, { first, last }]) => last - first + 1 >= LINES.least && last - first < LINES.most,
    );
    for (const [key, { first, last }] of sample(fitting, 1, random)) {
      edits.push({ commit, instruction, name, text, region: { first, last }, rewritten: rewritten.get(key)!.code });
    }
  }
  return edits;
}

/** By name. A name that several functions have is left out. */
async function functionsIn(
  grammars: Grammars,
  name: string,
  text: string,
): Promise<Map<string, LineRange & { code: string }>> {
  const grammar = await grammars.load(languageOf(name)!);
  const [tree, lines] = [grammar.parse(text), text.split("\n")];
  const functions = outlineOf(grammar, tree, { first: 0, last: lines.length }).filter((it) => it.kind === "function");
  tree.delete();
  const unique = [...Map.groupBy(functions, (it) => it.name).values()].flatMap((all) => (all.length === 1 ? all : []));
  return new Map(
    unique.map(({ name, first, last }) => [name, { first, last, code: lines.slice(first, last + 1).join("\n") }]),
  );
}
