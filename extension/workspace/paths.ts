import { realpath } from "node:fs/promises";
import { isAbsolute, relative, sep } from "node:path";

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The innermost of `roots` that holds `path`. */
export function rootHolding(roots: readonly string[], path: string): string | undefined {
  if (!isAbsolute(path)) return undefined;
  return roots.filter((root) => isInside(root, path)).sort((a, b) => b.length - a.length)[0];
}

/** With every link followed, or as it is if that cannot be done. */
export function followed(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}
