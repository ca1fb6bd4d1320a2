import { lstat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";

/** Windows has short names, drops dots and spaces from the end of a name, and reads a stream's name after a colon. */
const RESERVED = /^(\.git|git~\d|\.hg|\.svn|\.jj)[. ]*(:.*)?$/i;
/** What git itself looks for. */
const GIT_FOLDER_HOLDS = ["HEAD", "objects", "refs"];

export function hasReservedName(path: string): boolean {
  // macOS passes over invisible characters in a name.
  return path.split(sep).some((name) => RESERVED.test(name.replaceAll(/\p{Cf}/gu, "")));
}

/** Whatever its name: `.git` can be a link or a pointer to it, and a hook in it would run. */
export async function isInGitFolder(path: string): Promise<boolean> {
  const folder = dirname(path);
  if (folder === path) return false;
  const found = await Promise.allSettled(GIT_FOLDER_HOLDS.map((name) => lstat(join(folder, name))));
  return found.every(({ status }) => status === "fulfilled") || isInGitFolder(folder);
}
