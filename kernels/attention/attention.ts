import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Op } from "../dispatch.ts";
import { roundUp, type Gpu, type Kernel } from "../gpu.ts";
import type { Epilogue } from "../linear/epilogue.ts";
import cacheSource from "./cache.wgsl";
import flash from "./flash.wgsl";
import merge from "./merge.wgsl";
import ropeAndCache from "./rope-and-cache.wgsl";
import splitSource from "./split.wgsl";

export interface AttentionShape {
  heads: number;
  kvHeads: number;
  /** A multiple of 16, up to 256. */
  headSize: number;
  /** The angle by which each pair of dimensions turns from one position to the next. */
  frequencies: readonly number[];
}

/** One layer's keys and values. */
export interface KvCache {
  keys: GPUBuffer;
  values: GPUBuffer;
}

/** Enough workgroups to fill a large GPU. Keys are split between workgroups until there are about this many. */
const TARGET_WORKGROUPS = 512;
/** The merge is serial in the number of splits. */
const MAX_SPLITS = 128;
const PREFILL_ROWS = 16;

/** The size of one layer's keys, and equally of its values. */
export function cacheBytes({ kvHeads, headSize }: Omit<AttentionShape, "frequencies">, slots: number): number {
  return roundUp(slots, 32) * kvHeads * headSize * 2;
}

/** Rotary grouped-query attention. Holds the scratch memory that all the layers of a model share. */
export class Attention {
  readonly output: GPUBuffer;
  private readonly queries: GPUBuffer;
  private readonly rotations: GPUBuffer;
  private readonly partials: GPUBuffer;
  private readonly split: GPUBuffer;
  private readonly group: number;
  private readonly constants: Record<string, number>;
  private grid: [tiles: number, kvHeads: number, splits: number] = [0, 0, 0];

  constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    private readonly shape: AttentionShape,
  ) {
    const { heads, kvHeads, headSize } = shape;
    this.group = heads / kvHeads;
    this.constants = { KV_HEADS: kvHeads, GROUP: this.group, HEAD_SIZE: headSize };
    this.output = batch.activations("attention", heads * headSize);
    this.queries = batch.activations("queries", heads * headSize);
    this.rotations = batch.activations("rotations", headSize);
    this.partials = gpu.storage("partial attention", TARGET_WORKGROUPS * PREFILL_ROWS * (headSize + 2) * 4);
    this.split = gpu.uniform("attention split");
  }

  createCache(slots: number): KvCache {
    const bytes = cacheBytes(this.shape, slots);
    return { keys: this.gpu.storage("keys", bytes), values: this.gpu.storage("values", bytes) };
  }

  /** The epilogue for a matrix that stacks the query, key and value projections, with rotated pairs adjacent. */
  ropeAndCache(cache: KvCache, bias: GPUBuffer): Epilogue {
    const buffers = { ...cache, bias, rotations: this.rotations, queries: this.queries };
    return { sources: [cacheSource, ropeAndCache], constants: this.constants, buffers };
  }

  /** Attends from the queries that `ropeAndCache` wrote, into `output`. */
  async over(cache: KvCache): Promise<Op> {
    const { heads, kvHeads, headSize } = this.shape;
    const { split, partials, output, queries } = this;
    const compile = (name: string, main: string, rows: number): Promise<Kernel> =>
      this.gpu.kernel(
        name,
        { sources: [batchSource, cacheSource, splitSource, main], constants: { ...this.constants, QUADS: rows / 4 } },
        { batch: this.batch.buffer, split, partials, output, queries, ...cache },
      );
    const [decode, prefill, merger] = await Promise.all([
      compile("attention decode", flash, this.tileRows(1)),
      compile("attention prefill", flash, PREFILL_ROWS),
      compile("attention merge", merge, 0),
    ]);

    return () => {
      const { tokens, position } = this.batch.shape;
      const attend = {
        kernel: tokens === 1 ? decode : prefill,
        grid: this.grid,
        work: 2 * tokens * (position + tokens) * heads * headSize,
        bytes: 4 * (position + tokens) * kvHeads * headSize,
      };
      return this.grid[2] === 1 ? [attend] : [attend, { kernel: merger, grid: [heads, tokens], work: 0, bytes: 0 }];
    };
  }

  /** Call once after the batch changes, before any layer runs. */
  prepare(): void {
    const { tokens, position } = this.batch.shape;
    const { kvHeads, headSize, frequencies } = this.shape;

    // Angles are taken here in f64: WGSL bounds the error of sin and cos only between -π and π.
    const rotations = new Float32Array(tokens * headSize);
    for (let token = 0, at = 0; token < tokens; token++) {
      for (const frequency of frequencies) {
        rotations[at++] = Math.cos((position + token) * frequency);
        rotations[at++] = Math.sin((position + token) * frequency);
      }
    }
    this.gpu.write(this.rotations, rotations);

    const tiles = Math.ceil((tokens * this.group) / this.tileRows(tokens));
    const wanted = Math.min(MAX_SPLITS, Math.max(1, Math.floor(TARGET_WORKGROUPS / (tiles * kvHeads))));
    const keysPerSplit = roundUp((position + tokens) / wanted, headSize / 2);
    const splits = Math.ceil((position + tokens) / keysPerSplit);
    this.grid = [tiles, kvHeads, splits];
    this.gpu.write(this.split, Uint32Array.of(splits, keysPerSplit));
  }

  private tileRows(tokens: number): number {
    return tokens === 1 ? Math.min(roundUp(this.group, 4), PREFILL_ROWS) : PREFILL_ROWS;
  }
}
