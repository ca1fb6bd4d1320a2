import { readdir } from "node:fs/promises";
import {
  TokenType,
  type BytePairVocabulary,
  type SentencePieceVocabulary,
  type Vocabulary,
} from "../../text/vocabulary.ts";
import { isTekken, withTrueEnds } from "../vocabulary-repairs.ts";
import { addedTokens, addToken, readSettings, type Settings } from "./added-tokens.ts";
import { readChatTemplate } from "./chat-template.ts";
import type { CheckpointConfig } from "./checkpoint-config.ts";
import { sentencePieceFile, TOKENIZER_JSON } from "./checkpoint-files.ts";
import { readSentencePieceModel } from "./sentencepiece-model.ts";
import { readTekkenJson } from "./tekken-json.ts";
import {
  foreignTokenizer,
  isByteLevel,
  leadingToken,
  piecesById,
  readTokenizerJson,
  recogniseSplitter,
  type TokenizerJson,
} from "./tokenizer-json.ts";

/** The score that llama.cpp's converter gives to padding. */
const PADDING_SCORE = -10_000;
const SPARE = /^(<SPECIAL_\d+>|\[PAD\d+\])$/;

/** One token for each row of the embedding, from whichever tokenizer files the folder has. */
export async function readCheckpointVocabulary(folder: string, checkpoint: CheckpointConfig): Promise<Vocabulary> {
  const size = checkpoint.config.vocabulary;
  const json = await readTokenizerJson(folder);
  const settings = await readSettings(folder);
  const tekken = await readTekkenJson(folder, size);
  const vocabulary = tekken
    ? padded(tekken, size)
    : json && isByteLevel(json)
      ? bytePairs(json, size)
      : await sentencePieces(folder, settings, size);
  for (const token of await addedTokens(folder, settings, json)) {
    // Beside tekken.json the other files can be stale, but a fine-tune may have named a spare token in them.
    const isSettled = tekken && !SPARE.test(vocabulary.pieces[token.id] ?? "");
    if (token.id < size && !isSettled) addToken(vocabulary, token);
  }

  const idOf = (piece: string | null | undefined, configured: number = -1): number | undefined =>
    [piece ? vocabulary.pieces.indexOf(piece) : -1, configured].find((id) => id >= 0 && id < size);
  return withTrueEnds({
    ...vocabulary,
    bos: idOf((json && leadingToken(json)) ?? settings.bos_token, checkpoint.bos),
    eos: idOf(settings.eos_token, checkpoint.eos),
    chatTemplate: (await readChatTemplate(folder)) ?? vocabulary.chatTemplate,
  });
}

function padded(vocabulary: BytePairVocabulary, size: number): BytePairVocabulary {
  return {
    ...vocabulary,
    pieces: Array.from({ length: size }, (_, id) => vocabulary.pieces[id] ?? padding(id)),
    types: Array.from({ length: size }, (_, id) => vocabulary.types[id] ?? TokenType.unused),
  };
}

function bytePairs(json: TokenizerJson, size: number): BytePairVocabulary {
  const splitter = recogniseSplitter(json);
  const pieces = piecesById(json, size);
  return {
    kind: "byte-pair",
    // Some of Mistral's tokenizer.json files from 2025 carry Llama 3's pattern by mistake.
    splitter: splitter === "llama-bpe" && isTekken(pieces) ? "tekken" : splitter,
    pieces: pieces.map((piece, id) => piece ?? padding(id)),
    types: pieces.map((piece) => (piece === undefined ? TokenType.unused : TokenType.normal)),
    merges: json.model.merges,
    addBos: leadingToken(json) !== undefined,
  };
}

async function sentencePieces(folder: string, settings: Settings, size: number): Promise<SentencePieceVocabulary> {
  const file = sentencePieceFile(await readdir(folder));
  if (!file) {
    throw new Error(
      `its ${TOKENIZER_JSON} is not byte-level BPE, and it has no tokenizer.model. Add that file from its base model, or choose a GGUF file`,
    );
  }
  const model = await readSentencePieceModel(folder, file);
  if (model.pieces.length > size) throw foreignTokenizer(file, size);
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

function padding(id: number): string {
  return `[PAD${id}]`;
}
