import { lstat } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { partsBelow } from "./ignore-rules.ts";
import { rootHolding } from "./paths.ts";

const LONGEST_NAME = 1024;

/** Relative to its root, and with the root's label in front if there are several. Outside them, the path itself. */
export function nameIn(roots: readonly string[], path: string): string {
  const root = rootHolding(roots, path);
  if (root === undefined) return path;
  return [...(roots.length > 1 ? [labelOf(root, roots)] : []), ...partsBelow(root, path)].join("/") || ".";
}

/** The absolute path that `name` means, which may lie anywhere. */
export async function pathIn(roots: readonly string[], name: string): Promise<string> {
  if (name.length > LONGEST_NAME) throw new Error(`A file's name can have at most ${LONGEST_NAME} characters.`);
  if (name === "" || /\p{Cc}/u.test(name)) throw new Error(`${JSON.stringify(name)} is not the name of a file.`);
  if (isAbsolute(name)) return resolve(name);
  if (roots.length === 0) throw new Error(`No folder is open that could hold ${name}. Open one first.`);
  if (roots.length === 1) return resolve(roots[0]!, name);

  const slashed = `${name.replaceAll(sep, "/")}/`;
  const labelled = roots
    .map((root) => ({ root, prefix: `${labelOf(root, roots)}/` }))
    .filter(({ prefix }) => slashed.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length)[0];
  if (labelled) return resolve(join(labelled.root, slashed.slice(labelled.prefix.length)));

  const all = [...new Set(roots.map((root) => resolve(root, name)))];
  // A new file goes to the one root that has its folder.
  const [files, folders] = await Promise.all([whereExists(all, (path) => path), whereExists(all, dirname)]);
  const meant = [files, folders, all].find((paths) => paths.length > 0)!;
  if (meant.length === 1) return meant[0]!;
  throw new Error(`${name} is ambiguous. Name one of ${meant.map((path) => nameIn(roots, path)).join(", ")}.`);
}

/** The root's own name, with as many folders above it as set it apart from the others. */
function labelOf(root: string, roots: readonly string[]): string {
  const lastParts = (path: string, count: number): string => path.split(sep).filter(Boolean).slice(-count).join("/");
  const others = roots.filter((other) => other !== root);
  let count = 1;
  while (others.some((other) => lastParts(other, count) === lastParts(root, count))) count++;
  return lastParts(root, count);
}

async function whereExists(paths: string[], partOf: (path: string) => string): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => lstat(partOf(path)).catch(() => undefined)));
  return paths.filter((_, index) => found[index]);
}
