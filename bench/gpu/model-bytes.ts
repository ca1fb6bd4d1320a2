import type { TransformerConfig } from "../../engine/store/model-config.ts";
import { storedBytes } from "../../kernels/formats/formats.ts";
import { seededLayout, type SeededModel } from "../seeded/model.ts";

export interface ModelBytes {
  weights: number;
  /** The weights that every step reads: all but an embedding table that is not also the head. */
  streamed: number;
  /** Keys and values in f16, which both engines use. */
  cachePerPosition: number;
}

/** Taken from the file's layout, so that neither engine's padding counts in its favour. */
export function modelBytes(model: SeededModel): ModelBytes {
  const { layers, kvHeads, headSize } = model.config as TransformerConfig;
  const layout = seededLayout(model);
  const weights = [...layout.values()].reduce(
    (sum, { format, rows, columns }) => sum + storedBytes(format, rows * columns),
    0,
  );
  const { format, rows, columns } = layout.get("token_embd.weight")!;
  return {
    weights,
    streamed: weights - (model.tied ? 0 : storedBytes(format, rows * columns)),
    cachePerPosition: 4 * layers * kvHeads * headSize,
  };
}
