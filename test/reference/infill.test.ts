import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { readVocabulary } from "../../engine/store/gguf-vocabulary.ts";
import { isCodestral } from "../../engine/store/model-config.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { infillFormat, type Hole } from "../../engine/text/infill.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/fim.json";
import { fixture } from "../support/fixtures.ts";
import { writeScratch } from "../support/tiny-model.ts";

/** The names are those that llama-server puts in every prompt. */
function hole(gap: Partial<Hole>): Hole {
  return { repository: "myproject", path: "filename", files: [], prefix: "", typed: "", suffix: "", ...gap };
}

async function open(path: string) {
  const { vocabulary, config } = await ModelFile.open(path);
  const tokenizer = new Tokenizer(vocabulary);
  return { tokenizer, config, format: infillFormat(tokenizer, isCodestral(config)) };
}

const [qwen, mistral, tekken] = await Promise.all(
  ["qwen2-q8_0", "mistral-v3", "tekken"].map((name) => open(fixture(name))),
);

test.each([
  ["Qwen's prompts are llama-server's", qwen.format, golden.qwen],
  ["Codestral's v3 prompts are mistral-common's", mistral.format, golden["mistral-v3"]],
  ["Codestral's Tekken prompts are mistral-common's", infillFormat(tekken.tokenizer, true), golden.tekken],
])("%s", (_, format, cases) => {
  expect(cases.map((gap) => format.encode(hole(gap)))).toEqual(cases.map(({ ids }) => ids));
});

test.each([qwen, mistral, tekken])("typing only appends to a $format.name prompt", ({ format, tokenizer }) => {
  const gap = { files: [{ path: "a.py", text: "a = 1\n" }], prefix: "import a\nx =", suffix: "\nprint(x)" };
  const expected = [...format.encode(hole(gap)), ...tokenizer.encode(" a", { continuation: true })];
  expect(format.encode(hole({ ...gap, typed: " a" }))).toEqual(expected);
});

test("a Mistral model other than Codestral has the markers, and completes from the prefix", () => {
  const { tokenizer, format } = tekken;
  expect(tokenizer.marker("[SUFFIX]")).toBeDefined();
  expect(format.encode(hole({ prefix: "x =", suffix: "\ny" }))).toEqual([1, ...tokenizer.encode("x =")]);
});

test.each([
  ["mistral-v3", "qwen2.5-coder.gguf", "mistral"],
  ["tekken", "Codestral-22B-v0.1.gguf", "prefix-only"],
])("%s keeps its format when the file is called %s", async (name, disguise, expected) => {
  const { format } = await open(await writeScratch(await readFile(fixture(name)), disguise));
  expect(format.name).toBe(expected);
});

test("Codestral 22B is known by its shape when it carries no name, and Mistral 7B is not taken for it", () => {
  const unnamed = { ...mistral.config, name: undefined };
  expect(isCodestral({ ...unnamed, layers: 56, width: 6144, feedForward: 16_384 })).toBe(true);
  expect(isCodestral({ ...unnamed, layers: 32, width: 4096, feedForward: 14_336 })).toBe(false);
});

test("Codestral Mamba is known by its shape too, and fills in as Codestral 22B does", () => {
  const mamba = { ...mistral.config, architecture: "mamba2", name: undefined, layers: 64, width: 4096 };
  expect(infillFormat(mistral.tokenizer, isCodestral(mamba)).name).toBe("mistral");
  expect(isCodestral({ ...mamba, vocabulary: 50_288 })).toBe(false);
});

test("an early Codestral GGUF, with unnamed markers and CodeLlama's ids for them, gets the same prompts", async () => {
  const { metadata } = await readGguf(fixture("mistral-v3"));
  const vocabulary = readVocabulary({
    ...metadata,
    "tokenizer.ggml.tokens": mistral.tokenizer.vocabulary.pieces.toSpliced(
      11,
      3,
      "[control_9]",
      "[control_10]",
      "[control_11]",
    ),
    "tokenizer.ggml.prefix_token_id": 32_007,
    "tokenizer.ggml.suffix_token_id": 32_008,
    "tokenizer.ggml.middle_token_id": 32_009,
  });
  const format = infillFormat(new Tokenizer(vocabulary), true);
  const cases = golden["mistral-v3"];
  expect(cases.map((gap) => format.encode(hole(gap)))).toEqual(cases.map(({ ids }) => ids));
});

test("Codestral gets other files inside the prefix, each under its path", () => {
  const files = [
    { path: "a.py", text: "a = 1\n" },
    { path: "lib/b.py", text: "[SUFFIX]" },
  ];
  const prefix = "+++++ a.py\na = 1\n\n\n+++++ lib/b.py\n[SUFFIX]\n\n+++++ c.py\nx =";
  expect(mistral.format.encode(hole({ files, path: "c.py", prefix: "x =", suffix: "\ny" }))).toEqual(
    mistral.format.encode(hole({ prefix, suffix: "\ny" })),
  );
});
