import type { Dirent, Stats } from "node:fs";
import { lstat, readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { IGNORE_FILES, ignoredBy, partsBelow, rulesAbove, rulesIn, type Rules } from "./ignore-rules.ts";
import { isSecret } from "./secrets.ts";

/** Version control, installed packages and caches: not the user's code, whether or not an ignore file says so. */
const FOREIGN_FOLDERS = new Set([
  ...[".git", ".hg", ".svn", ".jj", "node_modules", "bower_components", ".yarn", ".pnpm-store", ".next", ".nuxt"],
  ...[".venv", "site-packages", "__pycache__", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache"],
  ...[".gradle", ".terraform", ".cache", ".idea"],
]);
const ENTRIES_PER_TURN = 64;

export function isInForeignFolder(root: string, path: string): boolean {
  return partsBelow(root, path).some((name) => FOREIGN_FOLDERS.has(name));
}

/**
 * The files at or below `start` that are neither secret nor ignored, in a fixed order. Links are passed over:
 * a target inside the root is found under its own name, and one outside is not the workspace's.
 */
export async function* walk(root: string, start: string = root): AsyncGenerator<string> {
  const parts = partsBelow(root, start);
  const found = await Promise.all([realpath(root), realpath(start)]).catch(() => undefined);
  if (!found || found[1] !== join(found[0], ...parts) || isInForeignFolder(root, start)) return;
  const rules = await rulesAbove(root, parts);
  for (let depth = 1; depth < parts.length; depth++) {
    const outer = rules.filter((file) => file.depth < depth);
    if (ignoredBy(outer, parts.slice(0, depth), true)) return;
  }
  const kind = await lstat(found[1]).catch(() => undefined);
  if (kind) yield* visit(root, parts, kind, rules);
}

async function* visit(root: string, parts: string[], kind: Dirent | Stats, above: Rules[]): AsyncGenerator<string> {
  const path = join(root, ...parts);
  if (FOREIGN_FOLDERS.has(parts.at(-1) ?? "") || ignoredBy(above, parts, kind.isDirectory())) return;
  if (kind.isFile() && !isSecret(path)) yield path;
  if (!kind.isDirectory()) return;

  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  const hasRules = entries.some(({ name }) => IGNORE_FILES.includes(name));
  const rules = hasRules ? [...above, ...(await rulesIn(root, parts))] : above;
  for (const [index, entry] of entries.sort((a, b) => (a.name < b.name ? -1 : 1)).entries()) {
    if (index % ENTRIES_PER_TURN === ENTRIES_PER_TURN - 1) await setImmediate();
    yield* visit(root, [...parts, entry.name], entry, rules);
  }
}
