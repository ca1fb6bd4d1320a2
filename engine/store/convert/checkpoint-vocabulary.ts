import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import {
  TokenType,
  type BytePairVocabulary,
  type SentencePieceVocabulary,
  type Vocabulary,
} from "../../text/vocabulary.ts";
import type { CheckpointConfig } from "./checkpoint-config.ts";
import { ADDED_TOKENS, TOKENIZER_CONFIG, TOKENIZER_JSON, TOKENIZER_MODEL } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";
import { readSentencePieceModel } from "./sentencepiece-model.ts";
import {
  addedToken,
  foreignTokenizer,
  isByteLevel,
  leadingToken,
  piecesById,
  readTokenizerJson,
  recogniseSplitter,
  type AddedToken,
  type TokenizerJson,
} from "./tokenizer-json.ts";

/** The scores that llama.cpp's converter gives to tokens that SentencePiece did not train. */
const [ADDED_SCORE, PADDING_SCORE] = [-1000, -10_000];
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
type Settings = z.infer<typeof settingKeys>;

/** One token for each row of the embedding, from whichever tokenizer files the folder has. */
export async function readCheckpointVocabulary(folder: string, checkpoint: CheckpointConfig): Promise<Vocabulary> {
  const size = checkpoint.config.vocabulary;
  const json = await readTokenizerJson(folder);
  const settings = (await readJson(settingKeys, folder, TOKENIZER_CONFIG)) ?? {};
  const vocabulary = json && isByteLevel(json) ? bytePairs(json, size) : await sentencePieces(folder, settings, size);
  for (const token of await addedTokens(folder, settings, json)) if (token.id < size) addToken(vocabulary, token);

  const idOf = (piece: string | null | undefined, configured: number = -1): number | undefined =>
    [piece ? vocabulary.pieces.indexOf(piece) : -1, configured].find((id) => id >= 0 && id < size);
  return {
    ...vocabulary,
    bos: idOf((json && leadingToken(json)) ?? settings.bos_token, checkpoint.bos),
    eos: idOf(settings.eos_token, checkpoint.eos),
  };
}

function bytePairs(json: TokenizerJson, size: number): BytePairVocabulary {
  const splitter = recogniseSplitter(json);
  const pieces = piecesById(json, size);
  return {
    kind: "byte-pair",
    splitter,
    pieces: pieces.map((piece, id) => piece ?? padding(id)),
    types: pieces.map((piece) => (piece === undefined ? TokenType.unused : TokenType.normal)),
    merges: json.model.merges,
    addBos: leadingToken(json) !== undefined,
  };
}

async function sentencePieces(folder: string, settings: Settings, size: number): Promise<SentencePieceVocabulary> {
  if (!existsSync(join(folder, TOKENIZER_MODEL))) {
    throw new Error(
      `its ${TOKENIZER_JSON} is not byte-level BPE, and it has no ${TOKENIZER_MODEL}. Add that file from its base model, or choose a GGUF file`,
    );
  }
  const model = await readSentencePieceModel(folder);
  if (model.pieces.length > size) throw foreignTokenizer(TOKENIZER_MODEL, size);
  const pieces = Array.from(
    { length: size },
    (_, id) => model.pieces[id] ?? { text: padding(id), score: PADDING_SCORE, type: TokenType.unused },
  );
  return {
    kind: "sentencepiece",
    pieces: pieces.map(({ text }) => text),
    // SentencePiece's own user-defined pieces are text, such as runs of spaces, and llama.cpp types them so.
    types: pieces.map(({ type }) => (type === TokenType.userDefined ? TokenType.normal : type)),
    scores: pieces.map(({ score }) => score),
    addSpace: settings.add_prefix_space ?? model.addSpace,
    addBos: settings.add_bos_token ?? true,
  };
}

/** Versions of transformers have kept these in three places. The newer come later, so their spellings win. */
async function addedTokens(folder: string, settings: Settings, json?: TokenizerJson): Promise<AddedToken[]> {
  const ids = await readJson(z.record(z.string(), z.uint32()), folder, ADDED_TOKENS);
  return [
    ...Object.entries(ids ?? {}).map(([content, id]) => ({ id, content })),
    ...Object.entries(settings.added_tokens_decoder ?? {}).map(([id, token]) => ({ ...token, id: Number(id) })),
    ...(json?.added_tokens ?? []),
  ];
}

function addToken(vocabulary: Vocabulary, { id, content, special }: AddedToken): void {
  const wasControl = vocabulary.types[id] === TokenType.control && vocabulary.pieces[id] === content;
  const isControl = special || wasControl || LOOKS_SPECIAL.test(content);
  // A user-defined piece is shown as it is spelled, so SentencePiece's sign for a space must go.
  vocabulary.pieces[id] = isControl ? content : content.replaceAll("\u2581", " ");
  vocabulary.types[id] = isControl ? TokenType.control : TokenType.userDefined;
  if (vocabulary.kind === "sentencepiece") vocabulary.scores[id] = ADDED_SCORE;
}

function padding(id: number): string {
  return `[PAD${id}]`;
}
