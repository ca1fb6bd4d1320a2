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
