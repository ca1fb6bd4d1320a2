import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Dispatch, Op } from "../dispatch.ts";
import { roundUp, type Gpu, type Kernel } from "../gpu.ts";
import type { Epilogue } from "../linear/epilogue.ts";
import { PAGE, type CacheShape } from "./cache-layout.ts";
import cache from "./cache.wgsl";
import flash from "./flash.wgsl";
import headsSource from "./heads.wgsl";
import merge from "./merge.wgsl";
import readOnlyCache from "./read-only-cache.wgsl";
import rope from "./rope.wgsl";
import { rotations, type Rotary } from "./rotations.ts";
import { Slabs, type SlabBuffers } from "./slabs.ts";
import store from "./store.wgsl";
import { planSweeps, splitKeys, writeSweep, type PlacedPage, type Sweep } from "./sweep.ts";
import sweepSource from "./sweep.wgsl";
import tile from "./tile.wgsl";
import writableCache from "./writable-cache.wgsl";

export interface AttentionShape extends CacheShape {
  heads: number;
  rotary: Rotary;
  /** A token attends to this many tokens at most, itself included. */
  window?: number;
}

type Kernels = Record<"store" | "decode" | "prefill" | "merge", Kernel>;

/** Enough workgroups to fill a large GPU. Keys are split between workgroups until there are about this many. */
const TARGET_WORKGROUPS = 512;
/** The merge is serial in the number of parts. */
const MAX_PARTS = 128;
const PREFILL_ROWS = 16;
const NO_WINDOW = 2 ** 30;

/** Rotary grouped-query attention over pages of keys and values, with scratch memory that all the layers share. */
export class Attention {
  readonly output: GPUBuffer;
  readonly memory: Slabs<Kernels>;
  private readonly qkv: GPUBuffer;
  private readonly rotations: GPUBuffer;
  private readonly partials: GPUBuffer;
  private readonly group: number;
  private readonly constants: Record<string, number>;
  private sweeps: Sweep[] = [];
  private grid: [tiles: number, kvHeads: number, parts: number] = [0, 0, 0];

  constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    private readonly shape: AttentionShape,
  ) {
    const { heads, kvHeads, headSize } = shape;
    this.group = heads / kvHeads;
    this.constants = { KV_HEADS: kvHeads, GROUP: this.group, HEAD_SIZE: headSize };
    this.output = batch.activations("attention", heads * headSize);
    this.qkv = batch.activations("queries, keys and values", (heads + 2 * kvHeads) * headSize);
    this.rotations = batch.activations("rotations", 2 * headSize);
    const partialRows = Math.max(TARGET_WORKGROUPS * PREFILL_ROWS, batch.maxTokens * heads);
    this.partials = gpu.storage("partial attention", partialRows * (headSize + 2) * 4);
    this.memory = new Slabs(gpu, shape, (buffers) => this.bind(buffers));
  }

  /** The epilogue for a matrix that stacks the query, key and value projections, with rotated pairs adjacent. */
  rope(bias: GPUBuffer): Epilogue {
    const buffers = { bias, rotations: this.rotations, qkv: this.qkv };
    return { sources: [headsSource, rope], constants: this.constants, buffers };
  }

  /** Stores the keys and values that `rope` wrote, and attends from its queries into `output`. */
  over(layer: number): Op {
    const { heads, kvHeads, headSize, layers } = this.shape;
    const keyBytes = this.memory.pageBytes / PAGE / layers;
    const kernelsOf = ({ slab }: Sweep): Kernels => this.memory.slabs[slab]!.layers[layer]!.kernels;
    const light = (kernel: Kernel, ...grid: [number, number]): Dispatch => ({ kernel, grid, work: 0, bytes: 0 });

    return () => {
      const { tokens } = this.batch.shape;
      const dispatches: Dispatch[] = [];
      for (const sweep of this.sweeps) {
        const { store, decode, prefill } = kernelsOf(sweep);
        if (tokens > 1 && sweep.fresh > 0) dispatches.push(light(store, sweep.fresh, kvHeads));
        dispatches.push({
          kernel: tokens === 1 ? decode : prefill,
          grid: this.grid,
          work: 2 * tokens * sweep.keys * heads * headSize,
          bytes: sweep.keys * keyBytes,
        });
      }
      if (this.grid[2] > 1) dispatches.push(light(kernelsOf(this.sweeps[0]!).merge, heads, tokens));
      return dispatches;
    };
  }

  /** Call once after the batch changes, before any layer runs, with the pages that its tokens see or fill, in order. */
  prepare(pages: readonly PlacedPage[]): void {
    const { gpu, memory } = this;
    const { tokens, position } = this.batch.shape;
    const { kvHeads, headSize, rotary } = this.shape;
    gpu.write(this.rotations, rotations(rotary, position, tokens));

    const sweeps = (this.sweeps = planSweeps(pages, memory.slabPages, position, position + tokens));
    const tiles = Math.ceil((tokens * this.group) / this.tileRows(tokens));
    const wanted = Math.min(MAX_PARTS, Math.max(1, Math.floor(TARGET_WORKGROUPS / (tiles * kvHeads))));
    const split = splitKeys(sweeps, wanted, headSize / 2);
    this.grid = [tiles, kvHeads, split.parts];
    sweeps.forEach(({ slab }, index) => writeSweep(gpu, memory.slabs[slab]!.sweep, sweeps, index, split));
  }

  private async bind(slab: SlabBuffers): Promise<Kernels> {
    const { partials, output, qkv } = this;
    const { cacheType, window = NO_WINDOW } = this.shape;
    const constants = { ...this.constants, PAGE, WINDOW: window, QUANTIZED: cacheType === "q8" };
    const compile = (name: string, rows: number, ...sources: string[]): Promise<Kernel> =>
      this.gpu.kernel(
        `attention ${name}`,
        { sources: [batchSource, headsSource, sweepSource, ...sources], constants: { ...constants, QUADS: rows / 4 } },
        { batch: this.batch.buffer, partials, output, qkv, ...slab },
      );
    const [storer, decode, prefill, merger] = await Promise.all([
      compile("store", 4, cache, tile, writableCache, store),
      compile("decode", this.tileRows(1), cache, tile, writableCache, flash),
      compile("prefill", PREFILL_ROWS, cache, tile, readOnlyCache, flash),
      compile("merge", 0, merge),
    ]);
    return { store: storer, decode, prefill, merge: merger };
  }

  private tileRows(tokens: number): number {
    return tokens === 1 ? Math.min(roundUp(this.group, 4), PREFILL_ROWS) : PREFILL_ROWS;
  }
}
