import { z } from "zod";
import { SPLITTERS } from "../text/splitters.ts";
import type { Vocabulary } from "../text/vocabulary.ts";
import { quoted, readKeys } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";
import { isTekken, withTrueEnds } from "./vocabulary-repairs.ts";

const PREFIX = "tokenizer.ggml.";
const CHAT_TEMPLATE = "tokenizer.chat_template";

const tokenizerKeys = z
  .object({
    model: z.string(),
    pre: z.string().default("default"),
    tokens: z.array(z.string()),
    token_type: z.array(z.number()),
    merges: z.array(z.string()).default([]),
    scores: z.array(z.number()).default([]),
    bos_token_id: z.int().nonnegative().optional(),
    eos_token_id: z.int().nonnegative().optional(),
    add_bos_token: z.boolean().optional(),
    add_space_prefix: z.boolean().default(true),
  })
  .refine((keys) => keys.token_type.length === keys.tokens.length, "one type for each token")
  .refine((keys) => keys.model !== "llama" || keys.scores.length === keys.tokens.length, "one score for each token")
  .refine((keys) => (keys.bos_token_id ?? 0) < keys.tokens.length, "a BOS token within the vocabulary");

export function readVocabulary(metadata: Metadata): Vocabulary {
  const keys = readKeys(metadata, PREFIX, tokenizerKeys, "its tokenizer");
  const common = {
    pieces: keys.tokens,
    types: keys.token_type,
    bos: keys.bos_token_id,
    eos: keys.eos_token_id,
    addBos: keys.add_bos_token,
    chatTemplate: z.string().optional().catch(undefined).parse(metadata[CHAT_TEMPLATE]),
  };
  if (keys.model === "llama") {
    return withTrueEnds({ kind: "sentencepiece", ...common, scores: keys.scores, addSpace: keys.add_space_prefix });
  }
  // Ollama's older files name no splitter, and `pixtral` marks a tokenizer.json that had the wrong pattern.
  const splitter = ["default", "pixtral"].includes(keys.pre) && isTekken(keys.tokens) ? "tekken" : keys.pre;
  if (keys.model === "gpt2" && SPLITTERS.has(splitter)) {
    return withTrueEnds({ kind: "byte-pair", ...common, splitter, merges: keys.merges });
  }
  const known = ["SentencePiece", ...SPLITTERS.keys()].join(", ");
  const name = quoted(`${keys.model}/${keys.pre}`);
  throw new Error(`its tokenizer, ${name}, is unknown to Galerne. Choose a model with one of ${known}`);
}

/** The inverse of `readVocabulary`. */
export function vocabularyMetadata(vocabulary: Vocabulary): TypedMetadata {
  const own = {
    ...(vocabulary.kind === "byte-pair"
      ? {
          model: typed("STRING", "gpt2"),
          pre: typed("STRING", vocabulary.splitter),
          merges: typed("STRING", vocabulary.merges),
        }
      : {
          model: typed("STRING", "llama"),
          scores: typed("FLOAT32", vocabulary.scores),
          add_space_prefix: typed("BOOL", vocabulary.addSpace),
        }),
    tokens: typed("STRING", vocabulary.pieces),
    token_type: typed("INT32", vocabulary.types),
    bos_token_id: typed("UINT32", vocabulary.bos),
    eos_token_id: typed("UINT32", vocabulary.eos),
    add_bos_token: typed("BOOL", vocabulary.addBos),
  };
  return {
    ...Object.fromEntries(Object.entries(own).map(([key, value]) => [PREFIX + key, value])),
    [CHAT_TEMPLATE]: typed("STRING", vocabulary.chatTemplate),
  };
}
