import { readFileSync } from "node:fs";
import { readSentencePieceModel } from "../../engine/store/convert/sentencepiece-model.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { readVocabulary } from "../../engine/store/gguf-vocabulary.ts";
import type { Vocabulary } from "../../engine/text/vocabulary.ts";
import golden from "../golden/chat.json";
import { fixture } from "../support/fixtures.ts";

/** One of the real templates that llama.cpp keeps. */
export function template(name: string): string {
  return readFileSync(`.cache/llama.cpp/models/templates/${name}.jinja`, "utf8");
}

async function sentencePiece(version: string): Promise<Vocabulary> {
  const folder = `.cache/reference/sentencepiece-${version}`;
  const { pieces, addSpace } = await readSentencePieceModel(folder, "tokenizer.model");
  return {
    kind: "sentencepiece",
    pieces: pieces.map(({ text }) => text),
    types: pieces.map(({ type }) => type),
    scores: pieces.map(({ score }) => score),
    addSpace,
    bos: 1,
    eos: 2,
    chatTemplate: readFileSync(`${folder}/chat_template.jinja`, "utf8"),
  };
}

const converted = async (name: string) => readVocabulary((await readGguf(fixture(name))).metadata);
const tekken = await converted("tekken");

/** The v3 vocabulary with a later version's control tokens, as the reference's was made. */
function laterTekken(name: string, chatTemplate?: string): Vocabulary {
  const pieces = tekken.pieces.map((piece, id) => golden.laterTokens[name][id] ?? piece);
  return { ...tekken, pieces, chatTemplate };
}

export const VOCABULARIES: Record<string, Vocabulary> = {
  v1: await sentencePiece("v1"),
  v3: await sentencePiece("v3"),
  v7: await sentencePiece("v7"),
  "v3-tekken": tekken,
  "v7-tekken": laterTekken("v7-tekken"),
  "v11-tekken": laterTekken("v11-tekken"),
  "v13-tekken": laterTekken("v13-tekken"),
  qwen: { ...(await converted("qwen2-q8_0")), chatTemplate: template("Qwen-Qwen2.5-7B-Instruct") },
};
