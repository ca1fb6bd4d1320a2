import ignore, { type Ignore } from "ignore";
import { readFile, realpath } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { isInside } from "./paths.ts";
import { isSecret } from "./secrets.ts";

/** The later one has the last word, so `!name` in .galerneignore lets a file that git ignores back in. */
const IGNORE_FILES = [".gitignore", ".galerneignore"];

const compiled = new Map<string, { text: string; rules: Ignore }>();

/** Why the file at `path` must stay out of prompts, if it must. A link is judged by its own name and its target's. */
export async function whyExcluded(path: string, root: string | undefined): Promise<string | undefined> {
  const real = (file: string): Promise<string> => realpath(file).catch(() => file);
  const target = await real(path);
  if (isSecret(path) || isSecret(target)) return "files of this name often hold secrets";
  if (root === undefined) return undefined;
  return (await whyIgnored(path, root)) ?? (target === path ? undefined : whyIgnored(target, await real(root)));
}

async function whyIgnored(path: string, root: string): Promise<string | undefined> {
  if (!isInside(root, path)) return undefined;
  const parts = relative(root, path).split(sep);
  const levels = parts.flatMap((_, depth) =>
    IGNORE_FILES.map(async (name) => {
      const file = join(...parts.slice(0, depth), name);
      return { file, ...(await rulesIn(join(root, file)))?.test(parts.slice(depth).join("/")) };
    }),
  );
  const decisive = (await Promise.all(levels)).findLast(({ ignored, unignored }) => ignored || unignored);
  return decisive?.ignored ? `${decisive.file} lists this file` : undefined;
}

/** Read each time, so that a new rule holds at once. */
async function rulesIn(file: string): Promise<Ignore | undefined> {
  const text = await readFile(file, "utf8").catch(() => undefined);
  if (text === undefined) return undefined;
  if (compiled.get(file)?.text !== text) compiled.set(file, { text, rules: ignore().add(text) });
  return compiled.get(file)!.rules;
}
