import { z } from "zod";
import { TokenType, type Vocabulary } from "../../text/vocabulary.ts";
import { ADDED_TOKENS, TOKENIZER_CONFIG } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";
import { addedToken, type AddedToken, type TokenizerJson } from "./tokenizer-json.ts";

/** The score that llama.cpp's converter gives to tokens that SentencePiece did not train. */
const ADDED_SCORE = -1000;
/** Qwen does not mark its FIM tokens as special. DeepSeek spells its own with full-width bars. */
const LOOKS_SPECIAL = /^<[|｜].*[|｜]>$/;

const spelling = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]).nullish();
const settingKeys = z.object({
  bos_token: spelling,
  eos_token: spelling,
  add_bos_token: z.boolean().nullish(),
  add_prefix_space: z.boolean().nullish(),
  added_tokens_decoder: z.record(z.string(), addedToken.omit({ id: true })).optional(),
});
export type Settings = z.infer<typeof settingKeys>;

export async function readSettings(folder: string): Promise<Settings> {
  return (await readJson(settingKeys, folder, TOKENIZER_CONFIG)) ?? {};
}

/** Versions of transformers have kept these in three places. The newer come later, so their spellings win. */
export async function addedTokens(folder: string, settings: Settings, json?: TokenizerJson): Promise<AddedToken[]> {
  const ids = await readJson(z.record(z.string(), z.uint32()), folder, ADDED_TOKENS);
  return [
    ...Object.entries(ids ?? {}).map(([content, id]) => ({ id, content })),
    ...Object.entries(settings.added_tokens_decoder ?? {}).map(([id, token]) => ({ ...token, id: Number(id) })),
    ...(json?.added_tokens ?? []),
  ];
}

export function addToken(vocabulary: Vocabulary, { id, content, special }: AddedToken): void {
  const wasControl = vocabulary.types[id] === TokenType.control && vocabulary.pieces[id] === content;
  const isControl = special || wasControl || LOOKS_SPECIAL.test(content);
  // A user-defined piece is shown as it is spelled, so SentencePiece's sign for a space must go.
  vocabulary.pieces[id] = isControl ? content : content.replaceAll("\u2581", " ");
  vocabulary.types[id] = isControl ? TokenType.control : TokenType.userDefined;
  if (vocabulary.kind === "sentencepiece") vocabulary.scores[id] = ADDED_SCORE;
}
