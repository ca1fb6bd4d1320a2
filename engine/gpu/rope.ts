import type { Rotary } from "../../kernels/attention/rotations.ts";
import { readFloats } from "../store/floats.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import type { ModelFile } from "../store/model-file.ts";

/** How a model turns its queries and keys. Llama 3 files and YaRN each slow some pairs of dimensions down. */
export async function readRotary(file: ModelFile, config: TransformerConfig): Promise<Rotary> {
  const { headSize, ropeBase, yarn, queryScaling } = config;
  const divisors = file.has("rope_freqs.weight") ? await readFloats(file.tensor("rope_freqs.weight")) : [];
  const frequencies = Array.from(
    { length: headSize / 2 },
    (_, pair) => (ropeBase ** ((-2 * pair) / headSize) * yarnSpeed(config, pair)) / (divisors[pair] ?? 1),
  );
  const queryScale = (position: number): number =>
    queryScaling ? 1 + queryScaling.beta * Math.log1p(Math.floor(position / queryScaling.originalContext)) : 1;
  return { frequencies, gain: yarn?.gain ?? 1, queryScale };
}

/** Pairs that turn often within the original context keep their speed, slow ones are stretched, and a ramp joins them. */
function yarnSpeed({ headSize, ropeBase, yarn }: TransformerConfig, pair: number): number {
  if (!yarn) return 1;
  const pairThatTurns = (times: number): number =>
    (headSize * Math.log(yarn.originalContext / (2 * Math.PI * times))) / (2 * Math.log(ropeBase));
  const low = Math.max(0, Math.floor(pairThatTurns(yarn.betaFast)));
  const high = Math.min(headSize - 1, Math.ceil(pairThatTurns(yarn.betaSlow)));
  const stretched = Math.min(1, Math.max(0, (pair - low) / (high - low || 0.001)));
  return 1 - stretched + stretched / yarn.factor;
}
