import { readlink } from "node:fs/promises";
import { ignoredBy, partsBelow, rulesAbove, type Rules } from "./ignore-rules.ts";
import { followed } from "./paths.ts";
import { isSecret } from "./secrets.ts";

/** Why the file at `path` must stay out of prompts, if it must. A link is judged by its own name and its target's. */
export async function whyExcluded(path: string, root: string | undefined): Promise<string | undefined> {
  const target = await followed(path);
  if (isSecret(path) || isSecret(target)) return "files of this name often hold secrets";
  if (target === path && (await readlink(path).catch(() => undefined))) return "it is a link to a file that is gone";
  if (root === undefined) return undefined;
  return (await whyIgnored(path, root)) ?? (target === path ? undefined : whyIgnored(target, await followed(root)));
}

async function whyIgnored(path: string, root: string): Promise<string | undefined> {
  const parts = partsBelow(root, path);
  const rules: Rules[] = [];
  // As in git, an ignore file has no say if its own folder is ignored.
  for (const next of await rulesAbove(root, parts)) {
    const outer = rules.filter(({ depth }) => depth < next.depth);
    if (!ignoredBy(outer, parts.slice(0, next.depth), true)) rules.push(next);
  }
  const file = ignoredBy(rules, parts);
  return file && `${file} lists this file`;
}
