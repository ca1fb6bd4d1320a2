import { readFloats } from "../store/floats.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import type { ModelFile } from "../store/model-file.ts";

/** The angle by which each pair of a head's dimensions turns per position. Llama 3 files slow some pairs down. */
export async function ropeFrequencies(file: ModelFile): Promise<number[]> {
  const { headSize, ropeBase } = file.config as TransformerConfig;
  const divisors = file.has("rope_freqs.weight") ? await readFloats(file.tensor("rope_freqs.weight")) : [];
  return Array.from(
    { length: headSize / 2 },
    (_, pair) => ropeBase ** ((-2 * pair) / headSize) / (divisors[pair] ?? 1),
  );
}
