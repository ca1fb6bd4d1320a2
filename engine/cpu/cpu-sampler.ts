import type { Choice, Prediction, Sampling } from "../device.ts";
import type { AddonContext, AddonSampler } from "./addon.ts";

/** llama.cpp has no mask. This bias lifts the allowed tokens clear of every logit, and leaves f32 room to rank them. */
const ALLOWED_BIAS = 1000;
/**
 * Probabilities are normalized over this many of the likeliest tokens, which overstates them a little where the model is
 * unsure. For exact ones the addon sorts the whole vocabulary, and that takes as long as a step of a small model.
 */
const CANDIDATES = 40;

/** Chooses a token from one row of the last batch's logits. */
export async function sample(
  context: AddonContext,
  sampler: AddonSampler,
  row: number,
  { temperature = 0, seed = 0 }: Sampling,
  mask: Uint32Array = new Uint32Array(),
): Promise<Prediction> {
  // The addon skips top-k at temperature 0. So a greedy step asks for a draw, and takes the first candidate instead.
  const scale = temperature > 0 ? temperature : 1;
  sampler.applyConfig({
    temperature: scale,
    topK: temperature > 0 ? 0 : CANDIDATES,
    seed,
    tokenBiasKeys: mask,
    tokenBiasValues: new Float32Array(mask.length).fill(ALLOWED_BIAS),
  });
  const [drawn, , , pairs] = await context.sampleToken(row, sampler, false, false, [
    [],
    false,
    false,
    true,
    CANDIDATES,
  ]);

  const weights = new Map<number, number>();
  for (let i = 0; i < pairs.length; i += 2) weights.set(pairs[i]!, Math.exp((pairs[i + 1]! - pairs[1]!) * scale));
  const total = weights.values().reduce((sum, weight) => sum + weight);
  const choice = (token: number): Choice => ({ token, probability: weights.get(token)! / total });

  const chosen = temperature > 0 ? drawn : pairs[0]!;
  const second = weights.keys().find((token) => token !== chosen && weights.get(token)! > 0);
  return { ...choice(chosen), runnerUp: second === undefined ? undefined : choice(second) };
}
