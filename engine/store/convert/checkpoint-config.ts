import { GGUFValueType } from "@huggingface/gguf";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { SUPPORTED_MODELS } from "../gguf-keys.ts";
import { configMetadata, readConfig, type ModelConfig } from "../model-config.ts";
import { chooseLayout, NATIVE, type Layout } from "./checkpoint-files.ts";
import { checkedJson, parseJson, withoutInfinity } from "./json-file.ts";
import { mambaKeys, toMambaConfig } from "./mamba-keys.ts";
import { nativeKeys, toTransformersKeys } from "./native-keys.ts";
import { toTransformerConfig, transformerKeys } from "./transformer-keys.ts";

export interface CheckpointConfig {
  layout: Layout;
  config: ModelConfig;
  /** Whether the embedding also serves as the output matrix. */
  tied: boolean;
  bos?: number;
  eos?: number;
}

/** By `model_type`. Classifiers and embedding models share those with the classes that write text. */
const MODEL_CLASSES = new Map([
  ["llama", "LlamaForCausalLM"],
  ["qwen2", "Qwen2ForCausalLM"],
  ["mistral", "MistralForCausalLM"],
  ["mixtral", "MixtralForCausalLM"],
  ["ministral", "MinistralForCausalLM"],
  ["ministral3", "Ministral3ForCausalLM"],
  ["mistral3", "Mistral3ForConditionalGeneration"],
  ["mamba2", "Mamba2ForCausalLM"],
]);

const familyKeys = z.looseObject({ model_type: z.string(), architectures: z.array(z.string()).nullish() });
/** A model that also sees keeps its text model's keys one level down. */
const visionKeys = z.looseObject({
  text_config: familyKeys.extend({ model_type: z.string().default("mistral") }),
  tie_word_embeddings: z.boolean().default(true),
});

const tokenId = z.union([z.int(), z.array(z.int()).transform((ids) => ids[0])]).nullish();
const commonKeys = z.object({
  _name_or_path: z.string().catch(""),
  tie_word_embeddings: z.boolean().default(false),
  quantization_config: z.looseObject({}).nullish(),
  // MLX's spelling.
  quantization: z.unknown().optional(),
  bos_token_id: tokenId,
  eos_token_id: tokenId,
});

/** Reads config.json or params.json, and refuses any model that the forward pass would get wrong. */
export async function readCheckpointConfig(folder: string): Promise<CheckpointConfig> {
  const layout = chooseLayout(await readdir(folder));
  const file = layout.config;
  const bytes = withoutInfinity(await readFile(join(folder, file)));
  const json =
    layout === NATIVE ? toTransformersKeys(parseJson(nativeKeys, bytes, file)) : parseJson(familyKeys, bytes, file);
  const keys = textModelKeys(json, file);

  const common = checkedJson(commonKeys, keys, file);
  refuseQuantized(common);
  const config =
    keys.model_type === "mamba2"
      ? toMambaConfig(checkedJson(mambaKeys, keys, file))
      : toTransformerConfig(checkedJson(transformerKeys, keys, file));
  // Only a repository's id: anything else there is a path on the machine that saved the model.
  const name = /^\w[\w.-]*\/([\w.-]+)$/.exec(common._name_or_path)?.[1];
  return {
    layout,
    config: asReadBack({ ...config, name }),
    tied: common.tie_word_embeddings,
    bos: common.bos_token_id ?? undefined,
    eos: common.eos_token_id ?? undefined,
  };
}

type FamilyKeys = z.infer<typeof familyKeys>;

/** The architecture is judged first, since a foreign model names its sizes differently, and it is the better reason. */
function textModelKeys(keys: FamilyKeys, file: string): FamilyKeys {
  const modelClass = MODEL_CLASSES.get(keys.model_type)?.toLowerCase();
  const foreign = modelClass ? keys.architectures?.find((name) => name.toLowerCase() !== modelClass) : keys.model_type;
  if (foreign !== undefined) {
    throw new Error(`its architecture, "${foreign}", is unknown to Galerne. ${SUPPORTED_MODELS}`);
  }
  if (keys.model_type !== "mistral3") return keys;
  const { text_config, ...outer } = checkedJson(visionKeys, keys, file);
  return textModelKeys(
    { ...outer, ...text_config, tie_word_embeddings: outer.tie_word_embeddings, architectures: [] },
    file,
  );
}

function refuseQuantized({ quantization_config: scheme, quantization }: z.infer<typeof commonKeys>): void {
  const hasOneScaleToATensor = scheme?.quant_method === "fp8" && !scheme.weight_block_size;
  if (quantization || (scheme && !hasOneScaleToATensor)) {
    throw new Error("its weights are quantized already. Choose the original model, or a GGUF file of it");
  }
}

/** As the converted file will give it, with the same rounding and the same refusals. */
function asReadBack(config: ModelConfig): ModelConfig {
  const values = Object.entries(configMetadata(config)).map(
    ([key, { value, type }]) =>
      [key, type === GGUFValueType.FLOAT32 && typeof value === "number" ? Math.fround(value) : value] as const,
  );
  return readConfig(Object.fromEntries(values), config.vocabulary);
}
