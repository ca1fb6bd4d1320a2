import { basename, dirname } from "node:path";

/** The names of the workspace's files. They are known long before the index has read them, or when it cannot. */
export class Listing {
  readonly folders = new Map<string, Set<string>>();

  /** What lies at or below any of `starts` is now `found`. */
  replace(starts: readonly string[], found: Iterable<string>): void {
    const stale = new Set(starts);
    const isStale = (path: string): boolean => stale.has(path) || (dirname(path) !== path && isStale(dirname(path)));
    for (const start of starts) this.folders.get(dirname(start))?.delete(basename(start));
    for (const [folder, names] of this.folders) if (names.size === 0 || isStale(folder)) this.folders.delete(folder);
    for (const path of found) {
      const folder = dirname(path);
      this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(basename(path)));
    }
  }
}
