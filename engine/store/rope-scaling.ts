import { z } from "zod";
import { quoted, readKeys, refuseFeatures, size } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";
import type { TransformerConfig } from "./model-config.ts";

/** Ollama writes zeros for what a model does not set. */
const nonnegative = z.number().nonnegative().optional();
const scalingKeys = z.object({
  "rope.scaling.type": z.string().default("linear"),
  "rope.scaling.factor": nonnegative,
  "rope.scale_linear": nonnegative,
  "rope.scaling.original_context_length": size.optional(),
  "rope.scaling.yarn_beta_fast": nonnegative,
  "rope.scaling.yarn_beta_slow": nonnegative,
  "rope.scaling.yarn_log_multiplier": z.number().optional(),
  "rope.scaling.yarn_attn_factor": z.number().positive().optional(),
  "rope.scaling.attn_factor": z.number().positive().default(1),
  "rope.scaling.yarn_truncate": z.boolean().default(true),
  "attention.temperature_scale": nonnegative,
  // Ollama's older spellings.
  "rope.scaling.beta_fast": nonnegative,
  "rope.scaling.beta_slow": nonnegative,
  "rope.scaling.mscale_all_dim": nonnegative,
  "rope.scaling_beta": nonnegative,
});

/** YaRN's gain, m(mscale) / m(mscaleAllDim), in the precision of a GGUF file. */
export function yarnGain(factor: number, mscaleAllDim: number, mscale: number = 1): number {
  const m = (k: number): number => 1 + 0.1 * k * Math.log(Math.max(1, factor));
  return Math.fround(m(mscale) / m(mscaleAllDim));
}

export function readRopeScaling(
  metadata: Metadata,
  { architecture, trainedContext }: TransformerConfig,
): Pick<TransformerConfig, "yarn" | "queryScaling"> {
  const keys = readKeys(metadata, `${architecture}.`, scalingKeys, "its metadata");
  const type = keys["rope.scaling.type"];
  const factor = (type !== "none" && (keys["rope.scaling.factor"] || keys["rope.scale_linear"])) || 1;
  refuseFeatures({
    [`${quoted(type)} RoPE scaling`]: factor !== 1 && type !== "yarn",
    "YaRN with an unrounded ramp": !keys["rope.scaling.yarn_truncate"],
  });

  const originalContext = keys["rope.scaling.original_context_length"] ?? trainedContext;
  const beta = keys["attention.temperature_scale"] ?? keys["rope.scaling_beta"];
  const mscaleAllDim = keys["rope.scaling.yarn_log_multiplier"] ?? keys["rope.scaling.mscale_all_dim"] ?? 0;
  const yarn = {
    factor,
    originalContext,
    betaFast: keys["rope.scaling.yarn_beta_fast"] || keys["rope.scaling.beta_fast"] || 32,
    betaSlow: keys["rope.scaling.yarn_beta_slow"] || keys["rope.scaling.beta_slow"] || 1,
    gain: (keys["rope.scaling.yarn_attn_factor"] ?? yarnGain(factor, mscaleAllDim)) * keys["rope.scaling.attn_factor"],
  };
  return { yarn: factor === 1 ? undefined : yarn, queryScaling: beta ? { beta, originalContext } : undefined };
}

export function ropeScalingKeys({ yarn, queryScaling }: TransformerConfig): TypedMetadata {
  return {
    "rope.scaling.original_context_length": typed("UINT32", (yarn ?? queryScaling)?.originalContext),
    "attention.temperature_scale": typed("FLOAT32", queryScaling?.beta),
    ...(yarn && {
      "rope.scaling.type": typed("STRING", "yarn"),
      "rope.scaling.factor": typed("FLOAT32", yarn.factor),
      "rope.scaling.yarn_beta_fast": typed("FLOAT32", yarn.betaFast),
      "rope.scaling.yarn_beta_slow": typed("FLOAT32", yarn.betaSlow),
      "rope.scaling.yarn_attn_factor": typed("FLOAT32", yarn.gain),
      // llama.cpp takes the gain from this key alone, so it is solved for.
      "rope.scaling.yarn_log_multiplier": typed(
        "FLOAT32",
        (yarnGain(yarn.factor, 0) / yarn.gain - 1) / (0.1 * Math.log(yarn.factor)),
      ),
    }),
  };
}
