import { basename, dirname } from "node:path";

/** The names of the workspace's files. They are known long before the index has read them, or when it cannot. */
export class Listing {
  readonly folders = new Map<string, Set<string>>();

  /** What lies at or below any of `starts` is now `found`. */
  replace(starts: readonly string[], found: Iterable<string>): void {
    // A start that was a file is no folder, which spares most changes a pass over all folders.
    const stale = new Set(starts.filter((start) => !this.remove(start)));
    const isStale = (path: string): boolean => stale.has(path) || (dirname(path) !== path && isStale(dirname(path)));
    for (const folder of stale.size > 0 ? this.folders.keys() : []) if (isStale(folder)) this.folders.delete(folder);
    for (const path of found) {
      const folder = dirname(path);
      this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(basename(path)));
    }
  }

  private remove(path: string): boolean {
    const names = this.folders.get(dirname(path));
    if (!names?.delete(basename(path))) return false;
    if (names.size === 0) this.folders.delete(dirname(path));
    return true;
  }
}
