import ignore, { type Ignore } from "ignore";
import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { isInside } from "./paths.ts";

/** The later one has the last word, so `!name` in .galerneignore lets a file that git ignores back in. */
export const IGNORE_FILES = [".gitignore", ".galerneignore"];

/** One ignore file. */
export interface Rules {
  /** Relative to the root. */
  file: string;
  /** How many folders below the root it lies. */
  depth: number;
  patterns: Ignore;
}

const compiled = new Map<string, { text: string; patterns: Ignore }>();

/** The names on the way from `root` down to `path`. */
export function partsBelow(root: string, path: string): string[] {
  return isInside(root, path) ? relative(root, path).split(sep).filter(Boolean) : [];
}

/** The ignore files in one folder. They are read each time, so that a new rule holds at once. */
export async function rulesIn(root: string, folder: string[]): Promise<Rules[]> {
  const found = IGNORE_FILES.map(async (name) => {
    const file = join(...folder, name);
    const path = join(root, file);
    const text = await readFile(path, "utf8").catch(() => undefined);
    if (text === undefined) return [];
    if (compiled.get(path)?.text !== text) compiled.set(path, { text, patterns: ignore().add(text) });
    return [{ file, depth: folder.length, patterns: compiled.get(path)!.patterns }];
  });
  return (await Promise.all(found)).flat();
}

/** The ignore files in all folders that hold `parts`, the outermost first. */
export async function rulesAbove(root: string, parts: string[]): Promise<Rules[]> {
  return (await Promise.all(parts.map((_, depth) => rulesIn(root, parts.slice(0, depth))))).flat();
}

/** The ignore file that shuts `parts` out, if one does. */
export function ignoredBy(rules: Rules[], parts: string[], isFolder = false): string | undefined {
  for (const { file, depth, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(parts.slice(depth).join("/") + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored ? file : undefined;
  }
  return undefined;
}
