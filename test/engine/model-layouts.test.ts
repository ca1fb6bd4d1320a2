import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dequantize } from "../../bench/gpu/checks/dequantize.ts";
import { rowsInMemory } from "../../bench/seeded/weights.ts";
import { isFloatFormat } from "../../engine/store/floats.ts";
import { typed } from "../../engine/store/gguf-writer.ts";
import { readVocabulary, vocabularyMetadata } from "../../engine/store/gguf-vocabulary.ts";
import { configMetadata, readConfig } from "../../engine/store/model-config.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { FORMAT_NAMES } from "../../kernels/formats/formats.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const plain = (metadata) => Object.fromEntries(Object.entries(metadata).map(([key, { value }]) => [key, value]));

/** Mistral 7B v0.1 as llama.cpp's converter describes it, with `changes`. */
function config(changes = {}, { architecture = "llama", vocabulary = 32_000 } = {}) {
  const keys = {
    ...{ block_count: 32, embedding_length: 4096, feed_forward_length: 14_336, context_length: 32_768 },
    ...{ "attention.head_count": 32, "attention.head_count_kv": 8, "attention.layer_norm_rms_epsilon": 1e-5 },
    ...{ "rope.freq_base": 1e4, ...changes },
  };
  const named = Object.entries(keys).map(([key, value]) => [`${architecture}.${key}`, value]);
  return readConfig({ "general.architecture": architecture, ...Object.fromEntries(named) }, vocabulary);
}

test.each([
  ["Mistral 7B v0.1", config(), 4096],
  ["a fine-tune with two more tokens", config({}, { vocabulary: 32_002 }), 4096],
  ["Mistral 7B v0.2", config({ "rope.freq_base": 1e6 }), undefined],
  ["Llama 2 7B", config({ feed_forward_length: 11_008, "attention.head_count_kv": 32 }), undefined],
  ["a file that says it has none", config({ "attention.sliding_window": 0 }), undefined],
  ["a file that names its own", config({ "attention.sliding_window": 512 }), 512],
  ["a file whose window is its whole context", config({ "attention.sliding_window": 32_768 }), undefined],
])("the window of %s", (_, { window }, expected) => expect(window).toBe(expected));

describe("YaRN", () => {
  const yarn = (factor) => ({
    "rope.scaling.type": "yarn",
    "rope.scaling.factor": factor,
    "rope.scaling.original_context_length": 4096,
  });

  test("is read in Ollama's older spelling", () => {
    const ollama = { "rope.scaling.beta_fast": 8, "rope.scaling.beta_slow": 2, "rope.scaling.mscale_all_dim": 1 };
    expect(config({ ...yarn(16), ...ollama, "rope.scaling_beta": 0.1 }, { architecture: "mistral3" })).toMatchObject({
      yarn: { factor: 16, originalContext: 4096, betaFast: 8, betaSlow: 2, gain: 1 },
      queryScaling: { beta: 0.1, originalContext: 4096 },
    });
  });

  test("is absent where Ollama wrote zeros", () => {
    const zeros = { "rope.scaling.factor": 0, "rope.scaling.beta_fast": 0, "rope.scaling.yarn_beta_slow": 0 };
    expect(config({ "rope.scaling.type": "", ...zeros }, { architecture: "mistral3" }).yarn).toBeUndefined();
  });

  test("keeps Devstral 2's gain, which a converter switched off", () => {
    const off = { ...yarn(64), "rope.scaling.yarn_log_multiplier": 1 };
    expect(config({ ...off, block_count: 88 }).yarn.gain).toBeCloseTo(1.415888, 6);
    expect(config(off).yarn.gain).toBe(1);
  });

  test("and the rest of a config come back as they were written", async () => {
    const maybe = (keys) => fc.option(fc.record(keys, { noNullPrototype: true }), { nil: undefined });
    const number = (min, max) => fc.double({ min, max, noNaN: true });
    const originalContext = fc.constant(64);
    const features = fc.record({
      window: fc.option(fc.integer({ min: 1, max: 32_767 }), { nil: undefined }),
      yarn: maybe({
        factor: number(1.5, 99),
        originalContext,
        betaFast: number(2, 64),
        betaSlow: number(0.5, 2),
        gain: number(0.5, 2),
      }),
      queryScaling: maybe({ beta: number(0.01, 1), originalContext }),
      experts: maybe({ count: fc.integer({ min: 4, max: 64 }), used: fc.integer({ min: 1, max: 4 }) }),
    });
    const property = fc.property(features, (own) => {
      const written = { ...config(), ...own };
      expect(readConfig(plain(configMetadata(written)), 32_000)).toEqual(written);
    });
    await fc.assert(property, { seed: 1 });
  });
});

test("experts are the same whether a file stacks them or keeps them apart", async () => {
  const config = { experts: { count: 4, used: 2 } };
  const stacked = await ModelFile.open(await writeTinyModel({ config }));
  const names = [0, 1].flatMap((layer) => ["gate", "up", "down"].map((kind) => `blk.${layer}.ffn_${kind}_exps.weight`));
  const edit = (_, tensors) => {
    for (const name of names) {
      const { read, rows, columns } = tensors.get(name);
      tensors.delete(name);
      for (const expert of [0, 1, 2, 3]) {
        const own = (first, count) => read((expert * rows) / 4 + first, count);
        tensors.set(name.replace("_exps", `.${expert}`), { format: "F32", rows: rows / 4, columns, read: own });
      }
    }
  };
  const apart = await ModelFile.open(await writeTinyModel({ config, edit }));
  const contents = (file) =>
    Array.fromAsync(
      names.flatMap((name) => file.experts(name)),
      async (expert) => [
        expert.rows,
        expert.columns,
        Buffer.from(await expert.read(1, expert.rows - 1)).toString("hex"),
      ],
    );
  expect(new Set((await contents(stacked)).map(String)).size).toBe(24);
  expect(await contents(apart)).toEqual(await contents(stacked));
  expect([stacked.llamaCppObstacle, apart.llamaCppObstacle]).toEqual([
    undefined,
    expect.stringContaining("old layout"),
  ]);
});

test.each(FORMAT_NAMES.filter((name) => !isFloatFormat(name)))(
  "a tensor's own scale multiplies its %s weights",
  async (format) => {
    const model = {
      config: { layers: 1, width: 256, feedForward: 256, heads: 16, vocabulary: 260 },
      formatOf: () => format,
    };
    const scale = rowsInMemory("F32", 1, 1, new Uint8Array(Float32Array.of(-4).buffer));
    const edit = (_, tensors) => tensors.set("blk.0.attn_k.scale", scale).set("blk.0.attn_k.input_scale", scale);
    const [plain, scaled] = await Array.fromAsync([model, { ...model, edit }], async (each) => {
      const file = await ModelFile.open(await writeTinyModel(each));
      return [...dequantize(format, await file.tensor("blk.0.attn_k.weight").read(1, 2))];
    });
    expect(scaled).toEqual(plain.map((weight) => expect.closeTo(-4 * weight, 6)));
  },
);

test("an image encoder in the file is passed over", async () => {
  const edit = (_, tensors) => {
    for (const name of ["v.blk.0.attn_q.weight", "mm.norm.weight"]) tensors.set(name, tensors.get("output.weight"));
  };
  const file = await ModelFile.open(await writeTinyModel({ edit }));
  expect(file.has("mm.norm.weight")).toBe(false);
  expect(file.llamaCppObstacle).toContain("an image encoder");
});

test.each([undefined, "pixtral"])("Tekken is recognised with the splitter %s", (pre) => {
  const pieces = Object.assign(new Array(1001).fill(""), { 3: "[INST]", 1000: "\u0100" });
  const keys = vocabularyMetadata({ kind: "byte-pair", splitter: "", pieces, types: pieces.map(() => 1), merges: [] });
  const metadata = plain({ ...keys, "tokenizer.ggml.pre": typed("STRING", pre) });
  expect(readVocabulary(metadata)).toMatchObject({ splitter: "tekken" });
  pieces[3] = "other";
  expect(() => readVocabulary(metadata)).toThrow("is unknown to Galerne");
});
