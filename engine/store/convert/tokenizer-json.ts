import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { DIGIT_PATTERN, GPT2_PATTERN, SPLITTERS } from "../../text/splitters.ts";
import { TOKENIZER_JSON } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";

export const addedToken = z.object({ id: z.uint32(), content: z.string(), special: z.boolean().optional() });
export type AddedToken = z.infer<typeof addedToken>;

const step = z.looseObject({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  single: z.array(z.object({ SpecialToken: z.object({ id: z.string() }).optional() })).optional(),
});
type Step = z.infer<typeof step>;

/** A stage of the pipeline is absent, one step, or a sequence that lists its steps under `key`. */
function stage(key: string): z.ZodType<Step[]> {
  return step
    .nullish()
    .transform((given) => (given?.type === "Sequence" ? given[key] : given ? [given] : []))
    .pipe(z.array(step));
}

const tokenizerKeys = z.object({
  added_tokens: z.array(addedToken).default([]),
  normalizer: stage("normalizers"),
  pre_tokenizer: stage("pretokenizers"),
  post_processor: stage("processors"),
  model: z.object({
    type: z.string().default("BPE"),
    // As entries, since z.record would drop a piece spelled "__proto__".
    vocab: z.preprocess((vocab) => Object.entries(vocab ?? {}), z.array(z.tuple([z.string(), z.unknown()]))),
    merges: z
      .array(z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(" "))]))
      .default([]),
    ignore_merges: z.boolean().nullish(),
    continuing_subword_prefix: z.string().nullish(),
    end_of_word_suffix: z.string().nullish(),
  }),
});
export type TokenizerJson = z.infer<typeof tokenizerKeys>;

export function readTokenizerJson(folder: string): Promise<TokenizerJson | undefined> {
  return readJson(tokenizerKeys, folder, TOKENIZER_JSON);
}

export function isByteLevel({ model, pre_tokenizer }: TokenizerJson): boolean {
  return model.type === "BPE" && pre_tokenizer.at(-1)?.type === "ByteLevel";
}

/** The spelling of the token that goes before every text, if one does. */
export function leadingToken({ post_processor }: TokenizerJson): string | undefined {
  return post_processor.find(({ type }) => type === "TemplateProcessing")?.single?.[0]?.SpecialToken?.id;
}

/** The pieces by id. An id that the file skips is undefined. */
export function piecesById({ model }: TokenizerJson, size: number): (string | undefined)[] {
  const pieces = new Array<string | undefined>(size).fill(undefined);
  for (const [piece, id] of model.vocab) {
    if (typeof id !== "number" || !Object.hasOwn(pieces, id)) throw foreignTokenizer(TOKENIZER_JSON, size);
    pieces[id] = piece;
  }
  return pieces;
}

export function foreignTokenizer(file: string, size: number): Error {
  return new Error(`${file} has tokens beyond the model's ${size}. Give it the tokenizer that it was trained with`);
}

/** The name of the splitter that treats text as this byte-level tokenizer does. */
export function recogniseSplitter({ normalizer, pre_tokenizer, model }: TokenizerJson): string {
  const rules = { normalizers: normalizer.map(({ type }) => type), patterns: pre_tokenizer.flatMap(patternsOf) };
  const marksWords = model.continuing_subword_prefix || model.end_of_word_suffix;
  for (const [name, { patterns, normalize, wholeWords }] of SPLITTERS) {
    const splitsAlike = isDeepStrictEqual(rules, { normalizers: normalize ? [normalize] : [], patterns });
    if (splitsAlike && !marksWords && (wholeWords || !model.ignore_merges)) return name;
  }
  throw unknownSplitter();
}

export function unknownSplitter(): Error {
  const known = ["SentencePiece", ...SPLITTERS.keys()].join(", ");
  return new Error(
    `its tokenizer splits text by rules that are unknown to Galerne. Choose a model with one of ${known}`,
  );
}

/** The patterns that a step splits by. A step that does anything else gives undefined, which no splitter has. */
function patternsOf(step: Step): (string | undefined)[] {
  if (step.type === "ByteLevel" && !step.add_prefix_space) return step.use_regex === false ? [] : [GPT2_PATTERN];
  if (step.type === "Digits" && step.individual_digits) return [DIGIT_PATTERN];
  if (step.type === "Split" && step.behavior === "Isolated" && !step.invert) return [step.pattern?.Regex];
  return [undefined];
}
