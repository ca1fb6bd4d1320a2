import type { Batch } from "../batch.ts";
import type { Op } from "../dispatch.ts";
import type { Gpu } from "../gpu.ts";
import type { Matrix } from "../matrix.ts";
import embedSource from "./embed.wgsl";

/** Writes the row of `matrix` that each of `ids` names to `output`. */
export async function embed(gpu: Gpu, batch: Batch, matrix: Matrix, ids: GPUBuffer, output: GPUBuffer): Promise<Op> {
  const kernels = await Promise.all(
    matrix.parts.map((part) => {
      const { sources, constants } = matrix.reader(part);
      const shader = { sources: [...sources, embedSource], constants };
      return gpu.kernel(`embed ${part.format}`, shader, { weights: part.buffer, ids, output });
    }),
  );
  const workgroups = Math.ceil(matrix.columns / 16 / 64);
  return () => kernels.map((kernel) => ({ kernel, grid: [workgroups, batch.shape.tokens], work: 0, bytes: 0 }));
}
