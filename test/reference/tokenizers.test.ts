import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { readVocabulary } from "../../engine/store/gguf-vocabulary.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/tokenizers.json";
import { fixture, llamaCppVocabulary } from "../support/fixtures.ts";
import { testTokenizer } from "../support/tokenizer-properties.ts";

const open = async (path: string) => new Tokenizer(readVocabulary((await readGguf(path)).metadata));

describe("Qwen2", async () => {
  testTokenizer(await open(fixture("qwen2-q8_0")), golden.ids.qwen2, (text) => text.normalize("NFC"));
});

describe("Mistral v3", async () => {
  // SentencePiece turns [REFERENCE_DOC_1] into its user-defined token. Here text stays text.
  const asText = [
    1800, 1501, 15097, 1493, 16451, 29498, 5938, 29511, 29498, 29508, 29561, 1072, 29560, 15097, 1493, 16451, 29498,
    5938, 29511, 29498, 29508, 29518, 29561,
  ];
  const reference = golden.ids["mistral-v3"].with(55, asText);
  testTokenizer(await open(fixture("mistral-v3")), reference, (text) => text.replaceAll("\u2581", " "));
});

describe("Tekken", async () => testTokenizer(await open(fixture("tekken")), golden.ids.tekken));

test.each(["qwen2", "llama-spm", "llama-bpe", "gpt-2"])("%s passes llama.cpp's own cases", async (name) => {
  const path = llamaCppVocabulary(name);
  const tokenizer = await open(path);
  const inputs = (await readFile(`${path}.inp`, "utf8")).split("\n__ggml_vocab_test__\n").slice(0, -1);
  const outputs = (await readFile(`${path}.out`, "utf8")).split("\n").slice(0, -1);
  expect(inputs.length).toBeGreaterThan(40);
  expect(inputs.map((text) => tokenizer.encode(text).join(" "))).toEqual(outputs.map((line) => line.trim()));
});
