export const CONFIG = "config.json";
export const TOKENIZER_JSON = "tokenizer.json";
export const TOKENIZER_MODEL = "tokenizer.model";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const ADDED_TOKENS = "added_tokens.json";
export const SHARD_INDEX = "model.safetensors.index.json";
export const WHOLE_MODEL = "model.safetensors";

const DESCRIPTION = [CONFIG, TOKENIZER_JSON, TOKENIZER_MODEL, TOKENIZER_CONFIG, ADDED_TOKENS, SHARD_INDEX];
/** Mistral's "consolidated" files repeat the weights in another layout, and macOS leaves "._" twins on some disks. */
const SHARD = /^(?!consolidated|adapter|\.)[^/\\]+-\d+-of-\d+\.safetensors$/;

/** Of the names at the top of a repository or folder, those that conversion needs. */
export function checkpointFiles(names: string[]): { description: string[]; weights: string[] } {
  checkDescriptionFiles(names);
  const weights = names.includes(WHOLE_MODEL) ? [WHOLE_MODEL] : names.filter((name) => SHARD.test(name)).sort();
  if (weights.length === 0) throw lacks(`${WHOLE_MODEL}, whole or in shards`);
  return { description: DESCRIPTION.filter((name) => names.includes(name)), weights };
}

export function checkDescriptionFiles(names: string[]): void {
  if (!names.includes(CONFIG)) {
    if (!names.includes("adapter_config.json")) throw lacks(CONFIG);
    throw new Error("it is an adapter, not a whole model. Merge it into its base model first");
  }
  if (!names.includes(TOKENIZER_JSON) && !names.includes(TOKENIZER_MODEL)) {
    throw lacks(`${TOKENIZER_JSON} or ${TOKENIZER_MODEL}`);
  }
}

function lacks(file: string): Error {
  return new Error(`it has no ${file}. Choose a GGUF file, or a whole model in the safetensors format of transformers`);
}
