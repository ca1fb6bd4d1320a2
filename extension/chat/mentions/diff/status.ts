import type { Git } from "./git.ts";

/** One side of a change: an object's id, the file as the workspace has it, or no file. */
export type Side = { id: string } | "workspace" | undefined;

export interface FileChange {
  stage: "staged" | "unstaged" | "untracked";
  /** Relative to the folder that git ran in. */
  name: string;
  /** Its name in the last commit, if that is another. */
  oldName?: string;
  before: Side;
  after: Side;
}

/** How many fields stand before the path in each kind of record of `--porcelain=v2`. */
const FIELDS: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1 };
const isLink = (mode: string): boolean => mode === "120000" || mode === "160000";

/** All changes in git's folder but those to links and submodules. `unsaved` names files that git may take for clean. */
export async function changesIn(git: Git, prefix: string, unsaved: string[]): Promise<FileChange[]> {
  // A submodule has a configuration of its own, with filters of its own.
  const options = ["--porcelain=v2", "-z", "--untracked-files=all", "--ignore-submodules=all", "--renames"];
  const records = (await git.run(["status", ...options, "--", "."])).toString().split("\0").values();
  const changes: FileChange[] = [];
  for (const record of records) {
    const fields = record.split(" ");
    const count = FIELDS[fields[0]!];
    if (count === undefined) continue;
    const name = fields.slice(count).join(" ").slice(prefix.length);
    const oldName = fields[0] === "2" ? records.next().value!.slice(prefix.length) : undefined;
    changes.push(...changesOf(fields, name, oldName));
  }

  const known = new Set(changes.filter(({ stage }) => stage !== "staged").map(({ name }) => name));
  const others = unsaved.filter((name) => !known.has(name));
  const staged = others.length > 0 ? await git.run(["ls-files", "--stage", "-z", "--", ...others]) : "";
  for (const [, id, name] of staged.toString().matchAll(/100\d{3} (\w+) 0\t([^\0]+)/g)) {
    changes.push({ stage: "unstaged", name: name!, before: { id: id! }, after: "workspace" });
  }
  return changes;
}

function changesOf(fields: string[], name: string, oldName: string | undefined): FileChange[] {
  const object = (id: string | undefined): Side => (/^0+$/.test(id!) ? undefined : { id: id! });
  // A folder here is a repository of its own.
  if (fields[0] === "?")
    return name.endsWith("/") ? [] : [{ stage: "untracked", name, before: undefined, after: "workspace" }];
  if (fields.slice(3, 6).some(isLink)) return [];
  // A conflict is shown against our side of it.
  if (fields[0] === "u") return [{ stage: "unstaged", name, before: object(fields[8]), after: "workspace" }];

  const [inIndex, inFolder] = fields[1]!;
  const [committed, staged] = [object(fields[6]), object(fields[7])];
  const changes: FileChange[] = [];
  if (inIndex !== ".") changes.push({ stage: "staged", name, oldName, before: committed, after: staged });
  if (inFolder !== ".") changes.push({ stage: "unstaged", name, oldName, before: staged, after: "workspace" });
  return changes;
}
