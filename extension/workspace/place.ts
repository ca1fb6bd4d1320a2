import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { failure } from "./disk/failure.ts";
import { whyExcluded } from "./exclusion.ts";
import { nameIn } from "./names.ts";
import { followed, isInside, rootHolding } from "./paths.ts";
import { hasReservedName, isInGitFolder } from "./version-control.ts";

/** Where a file is, or would be. */
export interface Place {
  path: string;
  /** With every link followed. */
  target: string;
  /** For messages. */
  name: string;
}

/** Rejects for a path that leads into version control, or out of the roots unless it `mayBeOutside`. */
export async function confine(roots: readonly string[], path: string, mayBeOutside: boolean = false): Promise<Place> {
  const name = nameIn(roots, path);
  const target = await targetOf(path).catch((error: Error) => Promise.reject(failure("follow", name, error)));
  if (!mayBeOutside && rootHolding(await realPaths(roots), target) === undefined) {
    const how = rootHolding(roots, path) ? "follows a link out of" : "is outside";
    throw new Error(`${name} ${how} the workspace. Name a file inside it.`);
  }
  if (hasReservedName(path) || hasReservedName(target) || (await isInGitFolder(target))) {
    throw new Error(`${name} belongs to version control, which Galerne neither reads nor edits.`);
  }
  return { path, target, name };
}

/** Rejects for a secret, and for a file that the rules of any root around it ignore. */
export async function admit(roots: readonly string[], { path, target, name }: Place): Promise<void> {
  const around = (folders: readonly string[], file: string): [string, string][] =>
    folders.filter((root) => isInside(root, file)).map((root) => [file, root]);
  const views = [...around(roots, path), ...around(await realPaths(roots), target)];
  for (const [file, root] of [[path, undefined], [target, undefined], ...views] as const) {
    const reason = await whyExcluded(file, root);
    if (reason) throw new Error(`Galerne neither reads nor edits ${name}, because ${reason}.`);
  }
}

/** Like `realpath`, also for a file that does not exist yet. A link to nothing has no target. */
export async function targetOf(path: string): Promise<string> {
  const isThere = dirname(path) === path || (await lstat(path).catch(() => undefined));
  return isThere ? realpath(path) : join(await targetOf(dirname(path)), basename(path));
}

function realPaths(roots: readonly string[]): Promise<string[]> {
  return Promise.all(roots.map(followed));
}
