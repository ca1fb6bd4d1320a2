// Decides what a reference names.
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute } from "node:path";
import { some } from "../../text/wording.ts";
import { diffMaterial } from "./diff/diff.ts";
import { fileMaterial } from "./file.ts";
import { folderMaterial } from "./folder.ts";
import { refusal, type Material } from "./material.ts";
import { problemsMaterial } from "./problems.ts";
import { repoMaterial } from "./repository.ts";
import { selectionMaterial } from "./selection.ts";
import type { Sources } from "./sources.ts";
import { symbolAnywhere, symbolInFile } from "./symbol.ts";
import { isKeyword, type Found, type Keyword, type Reference } from "./syntax.ts";

const SYMBOL = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)?$/u;
/** Words that a language itself writes with an @. A question about one should not wait for the index. */
const LANGUAGES_OWN = new Set(
  [
    "Override Deprecated SuppressWarnings FunctionalInterface Nullable NonNull Test interface",
    "property staticmethod classmethod abstractmethod dataclass overload override",
    "param return returns throws deprecated see typedef ts-ignore ts-expect-error",
    "media import keyframes font-face supports layer container",
    "escaping objc available MainActor",
  ].flatMap((words) => words.split(" ")),
);

const KEYWORD_MATERIALS: Record<Keyword, (sources: Sources, question: string) => Material | Promise<Material>> = {
  selection: selectionMaterial,
  problems: problemsMaterial,
  diff: diffMaterial,
  repo: repoMaterial,
};

/** Undefined for text that only looks like a mention. */
export async function materialOf(sources: Sources, found: Found, question: string): Promise<Material | undefined> {
  const { name, isPlain, longer } = found;
  const keyword = !isPlain && isKeyword(name) ? name : undefined;
  try {
    if (keyword) return await KEYWORD_MATERIALS[keyword](sources, question);
    const spaced = longer && (await existing(sources, longer.name));
    if (spaced) return await materialAt(sources, spaced, longer, question);
    const path = isPlain ? await locate(sources, name) : await existing(sources, name);
    if (path) return await materialAt(sources, path, found, question);
    return await guess(sources, found, question);
  } catch (error) {
    return refusal(keyword ?? (name.endsWith("/") ? "folder" : "file"), name, (error as Error).message);
  }
}

async function materialAt(sources: Sources, path: string, reference: Reference, question: string): Promise<Material> {
  if (await isFolder(path)) return folderMaterial(sources, path, question);
  if (reference.symbol) return symbolInFile(sources, path, reference.symbol);
  return fileMaterial(sources.workspace, path, reference.lines);
}

async function existing({ workspace }: Sources, name: string): Promise<string | undefined> {
  const path = await workspace.resolve(name).catch(() => undefined);
  // Where the disk ignores case, "@Test" must not pass for the folder "test".
  const siblings = path === undefined ? [] : await readdir(dirname(path)).catch(() => []);
  return siblings.some((sibling) => sibling === basename(path!)) ? path : undefined;
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** The path that was written, or the only one that ends like it. Else `resolve` or `read` will say what is wrong. */
async function locate(sources: Sources, name: string): Promise<string> {
  const { workspace } = sources;
  const isAnchored = isAbsolute(name) || /^\.\.?[/\\]/.test(name) || workspace.roots.length === 0;
  const path = (await existing(sources, name)) ?? (isAnchored ? undefined : await onlyEndingIn(sources, name));
  return path ?? workspace.resolve(name);
}

async function onlyEndingIn(sources: Sources, name: string): Promise<string | undefined> {
  const { paths, isComplete } = await sources.context().pathsEndingIn(name);
  if (!isComplete) throw new Error(`The workspace's files are not all known yet. Write the whole path of ${name}.`);
  if (paths.length <= 1) return paths[0];
  throw new Error(`${name} is ambiguous. Name one of ${some(paths.map((path) => sources.workspace.nameOf(path)))}.`);
}

/** A word with nothing to mark it as a mention is one only if it names something. */
async function guess(sources: Sources, reference: Found, question: string): Promise<Material | undefined> {
  const { name, longer } = reference;
  if (sources.workspace.roots.length === 0 || LANGUAGES_OWN.has(name)) return undefined;
  const symbol = SYMBOL.test(name) ? await symbolAnywhere(sources, name) : undefined;
  if (symbol) return symbol;
  for (const candidate of [longer, reference].filter((it) => it !== undefined)) {
    const { paths } = await sources.context().pathsEndingIn(candidate.name);
    // Some folder is bound to be called "media", "core" or "types/node".
    if (paths.length === 1 && !(await isFolder(paths[0]!))) return materialAt(sources, paths[0]!, candidate, question);
  }
  // "@src/utlis" is a slip, and "@babel/core" a package. So is "@types/node", though many projects have such a folder.
  const [first, ...rest] = name.split("/");
  const isSlip = rest.length > 0 && first !== "" && first !== "types" && (await existing(sources, first!));
  return isSlip ? materialAt(sources, await locate(sources, name), reference, question) : undefined;
}
