import { basename, dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { IGNORE_FILES } from "../../workspace/ignore-rules.ts";
import { isInside } from "../../workspace/paths.ts";
import { walk } from "../../workspace/walk.ts";
import { stampOf } from "../files/disk.ts";
import { LIMITS } from "../limits.ts";
import type { Listener } from "../listener.ts";
import { Listing } from "./listing.ts";
import type { Summarize } from "./summary.ts";
import type { SymbolIndex } from "./symbol-index.ts";

/** Files asked for ahead, so that the parsing thread never waits. */
const AHEAD = 8;
const PROGRESS_STEP = 50;

const SKIPPED = {
  large: `Left out of the index, being over ${LIMITS.fileBytes} bytes`,
  minified: `Left out of the index, being mostly lines of over ${LIMITS.lineCharacters} characters`,
};

/** Brings the index in line with the disk, one pass at a time. */
export class Indexer {
  listing = new Listing();
  /** Resolves when the roots have been walked. */
  listed = Promise.resolve();
  /** Resolves when all that has been asked for so far is indexed. */
  idle = Promise.resolve();
  private onListed?: () => void;
  private roots: string[] = [];
  private readonly waiting = new Set<string>();

  constructor(
    private readonly index: SymbolIndex,
    private readonly summarize: Summarize,
    private readonly listener: Listener,
    private readonly maxFiles = LIMITS.files,
  ) {}

  /** Ends any pass over the last roots. What those share with the new ones is not parsed again. */
  setRoots(roots: string[]): Promise<void> {
    const kept = new Set(roots.flatMap((root) => this.index.paths(root)));
    for (const path of this.index.paths()) if (!kept.has(path)) this.index.delete(path);
    this.roots = [...roots];
    this.onListed?.();
    this.listing = new Listing();
    this.listed = new Promise((resolve) => (this.onListed = resolve));
    return this.changed(roots);
  }

  changed(paths: string[]): Promise<void> {
    for (const path of paths) this.waiting.add(IGNORE_FILES.includes(basename(path)) ? dirname(path) : path);
    return (this.idle = this.idle.then(async () => {
      const starts = [...this.waiting];
      this.waiting.clear();
      await this.pass(starts, this.roots).catch((error: Error) =>
        this.listener.onNotice?.(`Indexing stopped (${error.name}).`),
      );
    }));
  }

  private async pass(starts: string[], roots: string[]): Promise<void> {
    const found = new Set<string>();
    for (const start of starts) {
      for (const root of roots) {
        const from = isInside(root, start) ? start : isInside(start, root) ? root : undefined;
        for await (const path of from === undefined ? [] : walk(root, from)) {
          if (roots !== this.roots) return;
          if (found.add(path).size > this.maxFiles) break;
        }
      }
      for (const path of this.index.paths(start)) if (!found.has(path)) this.index.delete(path);
    }
    if (roots !== this.roots) return;
    this.listing.replace(starts, found);
    this.onListed?.();
    const showsProgress = found.size >= PROGRESS_STEP || starts.some((start) => roots.includes(start));
    try {
      await this.read([...found], roots, showsProgress);
    } finally {
      if (showsProgress) this.listener.onProgress?.(undefined);
    }
    await this.index.sweep();
  }

  private async read(paths: string[], roots: string[], showsProgress: boolean): Promise<void> {
    const skipped = new Map<string, string[]>();
    const note = (reason: string, path: string): void =>
      void (skipped.get(reason)?.push(path) ?? skipped.set(reason, [path]));
    const ask = (path: string): ReturnType<Summarize> | undefined => {
      const known = this.index.get(path);
      return known && known.stamp === stampOf(path) ? undefined : this.summarize(path);
    };

    const asked = paths.slice(0, AHEAD).map(ask);
    for (const [done, path] of paths.entries()) {
      if (done % PROGRESS_STEP === 0) {
        if (showsProgress) this.listener.onProgress?.({ done, total: paths.length });
        await setImmediate();
      }
      if (done + AHEAD < paths.length) asked.push(ask(paths[done + AHEAD]!));
      const summary = await asked.shift();
      if (roots !== this.roots) return;
      if (summary === undefined) continue;
      this.index.delete(path);
      if (summary === "large" || summary === "minified") note(SKIPPED[summary], path);
      if (typeof summary === "string") continue;
      if (summary.unparsed) note(`Indexed by their words only, as ${summary.unparsed}`, path);
      if (this.index.size < this.maxFiles) this.index.set(path, summary);
    }

    if (paths.length > this.maxFiles || this.index.size >= this.maxFiles) {
      this.listener.onNotice?.(
        `The index stops at ${this.maxFiles} files. List folders to leave out in .galerneignore.`,
      );
    }
    for (const [reason, [first, ...more]] of skipped) {
      this.listener.onNotice?.(`${reason}: ${first}${more.length > 0 ? ` and ${more.length} more` : ""}.`);
    }
  }
}
