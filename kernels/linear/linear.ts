import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Op } from "../dispatch.ts";
import type { Gpu, Kernel, Shader } from "../gpu.ts";
import type { Matrix, Part } from "../matrix.ts";
import type { Epilogue } from "./epilogue.ts";
import inputSource from "./input.wgsl";
import matmul from "./matmul.wgsl";
import matvec from "./matvec.wgsl";
import { DENSE, type Routing } from "./routing.ts";
import smallBatch from "./small-batch.wgsl";
import sumPortable from "./sum-portable.wgsl";
import sumSubgroups from "./sum-subgroups.wgsl";

export interface Linear {
  matrix: Matrix;
  input: GPUBuffer;
  /** RMSNorm, applied to the input first. */
  norm?: { gains: GPUBuffer; epsilon: number };
  epilogue: Epilogue;
  /** For a matrix that stacks experts. */
  routing?: Routing;
}

interface Variant extends Shader {
  name: string;
  minTokens: number;
  grid(rows: number, tokens: number): [x: number, y: number];
}

/** A linear layer, one dispatch for each part of its matrix, with the kernel that suits the batch's size. */
export async function linear(gpu: Gpu, batch: Batch, layer: Linear): Promise<Op> {
  const { parts, columns } = layer.matrix;
  const { experts, picks } = layer.routing ?? DENSE;
  // Twice an expert's fair share, so that even a popular one mostly has its weights read once.
  const tokensToExpect = (tokens: number): number => Math.min(tokens, Math.ceil((2 * tokens * picks) / experts));
  const prepared = await Promise.all(
    variants(gpu, columns)
      .filter(({ minTokens }) => minTokens <= tokensToExpect(batch.maxTokens))
      .map(async (variant) => ({
        variant,
        kernels: await Promise.all(parts.map((part) => bind(gpu, batch, layer, variant, part))),
      })),
  );

  return () => {
    const { tokens } = batch.shape;
    const { variant, kernels } = prepared.findLast(({ variant }) => variant.minTokens <= tokensToExpect(tokens))!;
    const chosen = Math.min(experts, tokens * picks);
    return parts.map(({ rows, buffer }, index) => ({
      kernel: kernels[index]!,
      grid: [...variant.grid(Math.min(rows, layer.matrix.rows / experts), tokens), chosen],
      work: (tokens * rows * columns * picks) / experts,
      bytes: (buffer.size * chosen) / experts,
    }));
  };
}

function variants(gpu: Gpu, columns: number): Variant[] {
  const smallBatchOf = (minTokens: number, maxTokens: number): Variant => ({
    name: `batch${maxTokens}`,
    minTokens,
    sources: [smallBatch],
    constants: { TOKENS: maxTokens },
    grid: (rows, tokens) => [Math.ceil(rows / 16), Math.ceil(tokens / maxTokens)],
  });
  return [
    {
      name: "matvec",
      minTokens: 1,
      sources: [gpu.abilities.subgroups ? sumSubgroups : sumPortable, matvec],
      // Short rows would leave most lanes of a wide workgroup idle in their last step.
      constants: { LANES: columns <= 2048 ? 32 : 64 },
      grid: (rows, tokens) => [Math.ceil(rows / 4), tokens],
    },
    smallBatchOf(2, 4),
    smallBatchOf(5, 8),
    smallBatchOf(9, 32),
    {
      name: "matmul",
      minTokens: 33,
      sources: [matmul],
      constants: {},
      grid: (rows, tokens) => [Math.ceil(tokens / 64), Math.ceil(rows / 64)],
    },
  ];
}

function bind(gpu: Gpu, batch: Batch, layer: Linear, variant: Variant, part: Part): Promise<Kernel> {
  const { matrix, input, norm, epilogue, routing = DENSE } = layer;
  const reader = matrix.reader(part);
  const shader: Shader = {
    sources: [...variant.sources, batchSource, ...reader.sources, inputSource, ...routing.sources, ...epilogue.sources],
    constants: {
      ...variant.constants,
      ...reader.constants,
      ...routing.constants,
      ...epilogue.constants,
      WIDTH: matrix.rows / routing.experts,
      NORMED: norm !== undefined,
      EPSILON: norm?.epsilon ?? 1,
    },
  };
  // Without a norm `gains` is never read, but WebGPU wants every binding filled.
  const buffers = { batch: batch.buffer, weights: part.buffer, input, gains: norm?.gains ?? input, ...routing.buffers };
  return gpu.kernel(`${matrix.name} ${variant.name} ${part.format}`, shader, { ...buffers, ...epilogue.buffers });
}
