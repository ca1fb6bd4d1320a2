import { basename, posix } from "node:path";
import type { Match } from "../../context/repository/repository.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Suggestion } from "./mention.ts";
import type { Sources } from "./sources.ts";
import { KEYWORDS, mentionOf, type Keyword } from "./syntax.ts";

const LONGEST_TYPED = 200;
/** An operator or a computed name cannot be written in a mention. */
const SYMBOL_NAME = /^#?[\p{L}\p{N}_$]+[?!]?$/u;

const DETAILS: Record<Keyword, string> = {
  selection: "The text selected in the editor",
  problems: "Errors and warnings",
  diff: "Changes since the last commit",
  repo: "A map of the repository, and the code that bears on the question",
};

export async function suggest(sources: Sources, written: string): Promise<Suggestion[]> {
  const { workspace, editor } = sources;
  const typed = written.replace(/^\.\/|"/g, "").replaceAll("\\ ", " ");
  const keywords = KEYWORDS.filter((keyword) => keyword.startsWith(written.toLowerCase())).map((kind): Suggestion => ({
    kind,
    label: kind,
    detail: DETAILS[kind],
    insert: `@${kind}`,
  }));
  if (workspace.roots.length === 0 || typed.length > LONGEST_TYPED) return keywords;
  const matches = await sources.context().matches(typed, editor?.recentFiles() ?? []);
  const writable = matches.filter(({ name }) => name === undefined || SYMBOL_NAME.test(name));
  return [...keywords, ...writable.map((match) => suggestionOf(workspace, match))];
}

function suggestionOf(workspace: Workspace, { kind, path, name: symbol }: Match): Suggestion {
  const name = workspace.nameOf(path);
  if (symbol !== undefined) return { kind, label: symbol, detail: name, insert: mentionOf(name, `#${symbol}`) };
  const slash = kind === "folder" ? "/" : "";
  const detail = name.includes("/") ? posix.dirname(name) : undefined;
  return { kind, label: basename(path) + slash, detail, insert: mentionOf(name + slash) };
}
