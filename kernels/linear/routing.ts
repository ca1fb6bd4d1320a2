import type { Shader } from "../gpu.ts";
import dense from "./dense.wgsl";

/** Which tokens meet which rows of a linear layer: WGSL that defines `find_task`, `input_row` and `output_row`. */
export interface Routing extends Shader {
  buffers: Record<string, GPUBuffer>;
  /** The matrix is a stack of this many, all of one size. */
  experts: number;
  /** How many of them each token meets. */
  picks: number;
}

export const DENSE: Routing = { experts: 1, picks: 1, sources: [dense], constants: {}, buffers: {} };
