import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Op } from "../dispatch.ts";
import { roundUp, type Gpu } from "../gpu.ts";
import silu from "../silu.wgsl";
import convolve from "./convolve.wgsl";
import groupNorm from "./group-norm.wgsl";
import scan from "./scan.wgsl";
import transitionSource from "./transition.wgsl";

export interface MixerShape {
  inner: number;
  heads: number;
  groups: number;
  /** A multiple of 16, up to 256. */
  stateSize: number;
  convWidth: number;
  epsilon: number;
}

export type SlotShape = Pick<MixerShape, "inner" | "heads" | "groups" | "stateSize" | "convWidth">;

/** One layer's parameters, in the paper's names. */
export type MixerWeights = Record<"taps" | "bias" | "dt_bias" | "a" | "d" | "gains", GPUBuffer>;

/**
 * How a step moves from one slot to another, or to the same. A scan cannot be run backwards, so a slot holds the state
 * as it was a few tokens ago, and a journal of the inputs since. A step replays as many of those as it wants to keep,
 * which reads no weights: that is how a rejected draft is taken back.
 */
export interface Transition {
  /** Absent at the start of a sequence. */
  source?: number;
  destination: number;
  /** How many of the source's journalled tokens come before the batch. */
  replayed: number;
  /** How many of those and the batch's go into the destination's state. The rest, 1 to `JOURNAL`, are its journal. */
  settled: number;
}

/** The most tokens in a journal: a whole draft, and the end of the prompt before it. */
export const JOURNAL = 48;
const NO_SLOT = 0xffffffff;

/** The size of one slot of one layer, or of the part of it that a shorter journal uses. */
export function slotBytes(shape: SlotShape, journalled: number = JOURNAL): number {
  const { inner, heads, groups, stateSize, convWidth } = shape;
  const journal = (convWidth - 1 + journalled) * (inner + 2 * groups * stateSize + heads);
  return roundUp(4 * (inner * stateSize + journal), 16);
}

/** Mamba-2 between its two projections. Holds the scratch memory that all the layers of a model share. */
export class Mixer {
  /** Where the input projection goes. */
  readonly projected: GPUBuffer;
  readonly output: GPUBuffer;
  private readonly convolved: GPUBuffer;
  private readonly dt: GPUBuffer;
  private readonly transition: GPUBuffer;
  private readonly channels: number;

  constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    private readonly shape: MixerShape,
  ) {
    const { inner, heads, groups, stateSize } = shape;
    this.channels = inner + 2 * groups * stateSize;
    this.projected = batch.activations("projected", inner + this.channels + heads);
    this.output = batch.activations("mixed", inner);
    this.convolved = gpu.storage("convolved", (JOURNAL + batch.maxTokens) * this.channels * 4);
    this.dt = gpu.storage("dt", (JOURNAL + batch.maxTokens) * heads * 4);
    this.transition = gpu.uniform("transition");
  }

  /** Mixes `projected` into `output`, by way of one layer's `slots`. */
  async over(slots: GPUBuffer, weights: MixerWeights): Promise<Op> {
    const { gpu, batch, shape, channels, projected, convolved, dt, transition, output } = this;
    const { inner, heads, groups, stateSize } = shape;
    const buffers = { ...weights, batch: batch.buffer, slots, projected, convolved, dt, transition, output };
    const constants = {
      INNER: inner,
      HEADS: heads,
      GROUPS: groups,
      STATE_SIZE: stateSize,
      SLICES: [8, 4, 2, 1].find((slices) => stateSize % (16 * slices) === 0)!,
      TAPS: shape.convWidth,
      EPSILON: shape.epsilon,
      SLOT_FLOATS: slotBytes(shape) / 4,
    };
    const shared = [batchSource, transitionSource, silu];
    const [convolver, scanner, norm] = await Promise.all([
      gpu.kernel("convolve", { sources: [...shared, convolve], constants }, buffers),
      gpu.kernel("scan", { sources: [...shared, scan], constants }, buffers),
      gpu.kernel("group norm", { sources: [groupNorm], constants }, buffers),
    ]);

    return () => {
      const { tokens } = batch.shape;
      const state = inner * stateSize;
      return [
        { kernel: convolver, grid: [Math.ceil((channels + heads) / 64)], work: 0, bytes: 0 },
        { kernel: scanner, grid: [Math.ceil(inner / 32)], work: 3 * tokens * state, bytes: 4 * state },
        { kernel: norm, grid: [groups, tokens], work: 0, bytes: 0 },
      ];
    };
  }

  /** Call once for each step, before any layer runs. */
  prepare({ source = NO_SLOT, destination, replayed, settled }: Transition): void {
    this.gpu.write(this.transition, Uint32Array.of(source, destination, replayed, settled));
  }
}
