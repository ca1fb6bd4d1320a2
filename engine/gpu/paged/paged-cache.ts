import pLimit from "p-limit";
import { Attention } from "../../../kernels/attention/attention.ts";
import { PAGE } from "../../../kernels/attention/cache-layout.ts";
import { roundUp } from "../../../kernels/gpu.ts";
import type { DeviceOptions, Step } from "../../device.ts";
import type { TransformerConfig } from "../../store/model-config.ts";
import { readRotary } from "../rope.ts";
import type { ReadSaved, SequenceMemory } from "../sequence-memory.ts";
import type { Workbench } from "../workbench.ts";
import { PagePool } from "./page-pool.ts";
import { PageTable } from "./page-table.ts";

/** Memory grows by this many pages, or by a sixteenth if that is more, since growing moves the last slab. */
const GROWTH = 8;
const TRANSFER_BYTES = 16 * 2 ** 20;

/** The keys and values of all the sequences, in pages that they take as they grow and share when they fork. */
export class PagedCache implements SequenceMemory {
  readonly isRecurrent: boolean = false;
  private readonly pool = new PagePool();
  private readonly tables: PageTable[];
  /** In pages. */
  private readonly capacity: number;
  /** A restore and a step may both want pages. */
  private readonly allocating = pLimit(1);

  static async create({ gpu, file, batch, options }: Workbench, config: TransformerConfig): Promise<PagedCache> {
    const shape = { ...config, cacheType: options.cacheType ?? "f16", rotary: await readRotary(file, config) };
    const cache = new PagedCache(new Attention(gpu, batch, shape), options, config.window);
    // Compiles the kernels too.
    await cache.provide(1);
    return cache;
  }

  private constructor(
    readonly attention: Attention,
    { context, sequences, capacity = context * sequences }: DeviceOptions,
    window: number | undefined,
  ) {
    this.tables = Array.from({ length: sequences }, () => new PageTable(this.pool, window));
    this.capacity = Math.ceil(capacity / PAGE) + sequences;
  }

  get bytes(): number {
    return this.attention.memory.pages * this.attention.memory.pageBytes;
  }

  resumePoint(sequence: number, position: number): number {
    return this.tables[sequence]!.resumePoint(position);
  }

  fits(sequence: number, position: number, end: number): boolean {
    const shortfall = this.tables[sequence]!.shortfall(position, end);
    return shortfall <= 0 || this.pool.used + shortfall <= this.capacity;
  }

  reserve({ sequence, position, tokens, mark }: Step): Promise<void> {
    const table = this.tables[sequence]!;
    table.cut(position, mark === "prompt");
    return this.allocating(async () => {
      const runs = table.lacking(position, position + tokens.length);
      await this.provide(runs.length);
      for (const { page, old } of runs.map((run) => table.renew(run))) {
        if (old !== undefined) this.attention.memory.copy(old, page);
      }
    });
  }

  prepare({ sequence, position, tokens }: Step): void {
    this.attention.prepare(this.tables[sequence]!.seen(position, position + tokens.length));
  }

  fork(source: number, target: number, length: number): Promise<void> {
    this.tables[target]!.shareFrom(this.tables[source]!, length);
    return Promise.resolve();
  }

  release(sequence: number): void {
    this.tables[sequence]!.cut(0);
  }

  /** The number of pages, and then the pages. */
  async *save(sequence: number, length: number): AsyncIterable<Uint8Array> {
    const pages = this.tables[sequence]!.tail(length).map(({ page }) => page);
    yield new Uint8Array(Uint32Array.of(pages.length).buffer);
    for (const some of this.inTransfers(pages)) yield await this.attention.memory.read(some);
  }

  async restore(sequence: number, length: number, read: ReadSaved): Promise<void> {
    const { memory } = this.attention;
    const count = new Uint32Array((await read(4)).buffer)[0]!;
    const first = Math.ceil(length / PAGE) - count;
    const pages = await this.allocating(async () => {
      await this.provide(count);
      return Array.from({ length: count }, (_, i) => this.tables[sequence]!.renew(first + i).page);
    });
    for (const some of this.inTransfers(pages)) await memory.write(some, await read(some.length * memory.pageBytes));
  }

  /** Makes sure that there is memory behind the next `pages` that the pool hands out. */
  private async provide(pages: number): Promise<void> {
    const { memory } = this.attention;
    const needed = this.pool.used + pages;
    if (needed <= memory.pages) return;
    const ample = roundUp(Math.max(needed, memory.pages + memory.pages / 16), GROWTH);
    await memory.growTo(Math.max(needed, Math.min(ample, this.capacity)));
  }

  private *inTransfers(pages: number[]): Iterable<number[]> {
    const size = Math.ceil(TRANSFER_BYTES / this.attention.memory.pageBytes);
    for (let first = 0; first < pages.length; first += size) yield pages.slice(first, first + size);
  }
}
