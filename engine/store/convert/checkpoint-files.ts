export const TEKKEN_JSON = "tekken.json";
export const TOKENIZER_JSON = "tokenizer.json";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const ADDED_TOKENS = "added_tokens.json";
export const TEMPLATE_JINJA = "chat_template.jinja";
export const TEMPLATE_JSON = "chat_template.json";

/** How a folder names its files. Mistral's repositories often hold one model in both layouts. */
export interface Layout {
  config: string;
  whole: string;
  index: string;
  shard: RegExp;
}

const TRANSFORMERS: Layout = {
  config: "config.json",
  whole: "model.safetensors",
  index: "model.safetensors.index.json",
  // macOS leaves "._" twins on some disks.
  shard: /^(?!consolidated|adapter|\.)[^/\\]+-\d+-of-\d+\.safetensors$/,
};

export const NATIVE: Layout = {
  config: "params.json",
  whole: "consolidated.safetensors",
  index: "consolidated.safetensors.index.json",
  shard: /^consolidated-\d+-of-\d+\.safetensors$/,
};

/** Of the names at the top of a repository or folder, those that conversion needs. */
export function checkpointFiles(names: string[]): { description: string[]; weights: string[] } {
  const layout = chooseLayout(names);
  const weights = weightFiles(names, layout);
  if (weights.length === 0) throw lacks(`${layout.whole}, whole or in shards`);
  const tokenizer = [TEKKEN_JSON, TOKENIZER_JSON, sentencePieceFile(names), TOKENIZER_CONFIG, ADDED_TOKENS];
  const wanted = [layout.config, ...tokenizer, TEMPLATE_JINJA, TEMPLATE_JSON, layout.index];
  return { description: wanted.flatMap((name) => (name && names.includes(name) ? [name] : [])), weights };
}

/** The first layout that has weights, or else the first that is described. */
export function chooseLayout(names: string[]): Layout {
  const described = [TRANSFORMERS, NATIVE].filter(({ config }) => names.includes(config));
  const layout = described.find((layout) => weightFiles(names, layout).length > 0) ?? described[0];
  if (!layout) {
    if (!names.includes("adapter_config.json")) throw lacks(`${TRANSFORMERS.config} or ${NATIVE.config}`);
    throw new Error("it is an adapter, not a whole model. Merge it into its base model first");
  }
  if (!names.includes(TEKKEN_JSON) && !names.includes(TOKENIZER_JSON) && !sentencePieceFile(names)) {
    throw lacks(`${TOKENIZER_JSON}, tokenizer.model or ${TEKKEN_JSON}`);
  }
  return layout;
}

/** Some of Mistral's repositories have it only with a version, as in `tokenizer.model.v3`. */
export function sentencePieceFile(names: string[]): string | undefined {
  return names.toSorted().find((name) => /^tokenizer\.model(\.v\w+)?$/.test(name));
}

function weightFiles(names: string[], { whole, shard }: Layout): string[] {
  return names.includes(whole) ? [whole] : names.filter((name) => shard.test(name)).sort();
}

function lacks(file: string): Error {
  return new Error(`it has no ${file}. Choose a GGUF file, or a whole model in the safetensors format`);
}
