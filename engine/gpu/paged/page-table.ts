import { PAGE } from "../../../kernels/attention/cache-layout.ts";
import type { PlacedPage } from "../../../kernels/attention/sweep.ts";
import type { PagePool } from "./page-pool.ts";

/** A window keeps this many more positions, so that a wrong draft or a small edit needs nothing that has rolled out. */
const SLACK = 256;

/**
 * The most positions that a sequence holds under a window: those that its end sees, those that its mark sees, the
 * slack, two batches and the rest of their pages.
 */
export function positionsHeld(length: number, window: number = Infinity): number {
  return Math.min(length, 2 * window + SLACK + 1280);
}

/** Which page holds each run of a sequence's positions. Runs that have rolled out of the window have none. */
export class PageTable {
  /** The start of the last prompt's last step. */
  private mark: number = 0;
  private readonly pages = new Map<number, number>();

  constructor(
    private readonly pool: PagePool,
    private readonly window: number = Infinity,
  ) {}

  resumePoint(position: number): number {
    const isWhole = (point: number): boolean => this.runsSeen(point, point).every((run) => this.pages.has(run));
    return [position, this.mark].find((point) => point <= position && isWhole(point)) ?? 0;
  }

  /** What a step from `start` to `end` reads and writes. */
  seen(start: number, end: number): PlacedPage[] {
    return this.runsSeen(start, end).map((run) => ({ page: this.pages.get(run)!, position: run * PAGE }));
  }

  /** The unbroken stretch of pages that ends at `length`, without those that only the mark needs. */
  tail(length: number): PlacedPage[] {
    const pages = this.seen(Math.max(0, length - SLACK), length);
    return pages.slice(pages.findLastIndex(({ page }) => page === undefined) + 1);
  }

  /** How many more pages the pool must give, at most, for the sequence to go from `start` to `end`. */
  shortfall(start: number, end: number): number {
    const own = this.pages.entries().filter(([run, page]) => run * PAGE >= start && !this.pool.isShared(page));
    const needed = Math.ceil(end / PAGE) - Math.floor(start / PAGE) - Number(this.ownsPartAt(start));
    return Math.min(needed, Math.ceil(positionsHeld(end, this.window) / PAGE)) - own.toArray().length;
  }

  /** Gives back the pages after `position`, and those that have rolled out of the window. */
  cut(position: number, isMark: boolean = false): void {
    if (isMark) this.mark = position;
    else if (position < this.mark) this.mark = 0;
    const sees = (run: number, from: number, to: number): boolean => run >= this.firstSeen(from) && run * PAGE < to;
    for (const [run, page] of this.pages) {
      if (sees(run, position - SLACK, position) || sees(run, this.mark, this.mark)) continue;
      this.pool.drop(page);
      this.pages.delete(run);
    }
  }

  /** The runs that need a new page before a step can write them. */
  lacking(start: number, end: number): number[] {
    const written = Math.floor(start / PAGE);
    return this.runsSeen(start, end).filter(
      (run) => !this.pages.has(run) || (run === written && !this.ownsPartAt(start)),
    );
  }

  /** Gives `run` a page of its own, and tells the one that it shared until now, if any. */
  renew(run: number): { page: number; old?: number } {
    const [old, page] = [this.pages.get(run), this.pool.take()];
    if (old !== undefined) this.pool.drop(old);
    this.pages.set(run, page);
    return { page, old };
  }

  shareFrom(source: PageTable, length: number): void {
    this.cut(0);
    for (const [run, page] of source.pages) {
      this.pool.share(page);
      this.pages.set(run, page);
    }
    this.mark = source.mark;
    this.cut(length);
  }

  /** Whether `position` is inside a page that no other sequence holds. */
  private ownsPartAt(position: number): boolean {
    const page = this.pages.get(Math.floor(position / PAGE));
    return position % PAGE > 0 && page !== undefined && !this.pool.isShared(page);
  }

  private firstSeen(position: number): number {
    return Math.floor(Math.max(0, position + 1 - this.window) / PAGE);
  }

  private runsSeen(start: number, end: number): number[] {
    const first = this.firstSeen(start);
    return Array.from({ length: Math.ceil(end / PAGE) - first }, (_, i) => first + i);
  }
}
