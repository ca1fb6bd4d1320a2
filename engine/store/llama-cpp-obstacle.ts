import { isDeepStrictEqual } from "node:util";
import type { GgufPart } from "./gguf-parts.ts";
import type { Metadata } from "./gguf-reader.ts";
import type { ModelConfig, TransformerConfig } from "./model-config.ts";
import { readRopeScaling } from "./rope-scaling.ts";
import { EXPERT_TENSOR, VISION_TENSOR } from "./tensor-index.ts";

const UNREAD = /\.rope\.scaling(\.(beta_fast|beta_slow|mscale_all_dim|yarn_attn_factor)|_beta)$/;
const READ_FOR_MISTRAL3_ALONE = /\.(rope\.scaling\.yarn_\w+|attention\.temperature_scale)$/;

/** Why llama.cpp would refuse a file that our own kernels run, or get it wrong, and the remedy. */
export function llamaCppObstacle(parts: GgufPart[], config: ModelConfig): string | undefined {
  const names = parts.flatMap(({ tensors }) => [...tensors.keys()]);
  if (names.some((name) => EXPERT_TENSOR.test(name))) {
    return "its experts are in an old layout, which runs only on a GPU. Choose a GGUF file made since April 2024";
  }
  if (names.some((name) => VISION_TENSOR.test(name))) {
    return "it holds an image encoder too, and so runs only on a GPU. Choose a GGUF file of the text model alone";
  }
  if (config.architecture !== "mamba2" && misreadsScaling(parts[0]!.metadata, config)) {
    return "llama.cpp would misread its YaRN settings, so it runs only on a GPU. Choose a newer GGUF file, or the model's safetensors";
  }
}

function misreadsScaling(metadata: Metadata, config: TransformerConfig): boolean {
  const read = Object.entries(metadata).filter(
    ([key]) => !UNREAD.test(key) && (config.architecture === "mistral3" || !READ_FOR_MISTRAL3_ALONE.test(key)),
  );
  const comparable = ({ yarn, queryScaling }: Partial<TransformerConfig>): unknown => [
    yarn && { ...yarn, gain: yarn.gain.toFixed(3) },
    queryScaling,
  ];
  return !isDeepStrictEqual(comparable(readRopeScaling(Object.fromEntries(read), config)), comparable(config));
}
