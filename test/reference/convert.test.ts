import { mkdtempSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CpuDevice, loadCpuBuild } from "../../engine/cpu/cpu-device.ts";
import { convertCheckpoint, describeCheckpoint } from "../../engine/store/convert/convert.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import corpus from "../golden/corpus.json";
import mistral from "../golden/mistral-v3.json";
import qwen from "../golden/qwen2-q8_0.json";
import { nextTokens } from "../support/devices.ts";
import { tensorsSha256 } from "../support/golden-model.ts";

const scratch = mkdtempSync(join(tmpdir(), "galerne-convert-"));
afterAll(() => rm(scratch, { recursive: true }));

describe.each([
  ["qwen2", "qwen2-q8_0.gguf", qwen],
  ["mistral-v3", "mistral-v3.gguf", mistral],
])("%s, converted by us and by llama.cpp", (name, gguf, golden) => {
  const [folder, theirs] = [name, gguf].map((file) => resolve(".cache/reference", file));
  const ours = join(scratch, gguf);
  let promisedBytes;

  beforeAll(async () => {
    const { bytes, chunks } = await convertCheckpoint(folder);
    promisedBytes = bytes;
    await writeFile(ours, chunks);
  });

  test("has the same tensors", async () => {
    const layout = async (path) =>
      Object.fromEntries([...(await readGguf(path)).tensors].map(([name, { type, shape }]) => [name, { type, shape }]));
    const expected = await layout(theirs);
    expect(await layout(ours)).toEqual(expected);

    expect(await tensorsSha256(ours)).toBe(golden.tensorsSha256);
    expect((await ModelFile.open(ours)).bytes).toBe(promisedBytes);
  });

  test("has the same config and vocabulary, which its description foretold", async () => {
    const reference = await ModelFile.open(theirs);
    for (const { config, vocabulary } of [await ModelFile.open(ours), await describeCheckpoint(folder)]) {
      expect(config).toEqual({ ...reference.config, name: undefined });
      expect(vocabulary).toEqual(reference.vocabulary);
    }
  });

  test("tokenizes alike in llama.cpp", async () => {
    const llama = await loadCpuBuild();
    const tokenized = async (modelPath) => {
      const model = await llama.loadModel({ modelPath, vocabOnly: true });
      const { bos, eos, shouldPrependBosToken } = model.tokens;
      const ids = [...corpus, "<|fim_prefix|>a[INST]b"].map((text) => [
        model.tokenize(text),
        model.tokenize(text, true),
      ]);
      await model.dispose();
      return { bos, eos, shouldPrependBosToken, ids };
    };
    expect(await tokenized(ours)).toEqual(await tokenized(theirs));
  });

  test("predicts alike in llama.cpp", async () => {
    const tokens = golden.cases[0].prompt;
    const predicted = async (path) => {
      const device = await CpuDevice.load(path, { context: 256, sequences: 1 });
      return nextTokens(device, { sequence: 0, position: 0, tokens, predictions: tokens.length }).finally(() =>
        device.dispose(),
      );
    };
    expect(await predicted(ours)).toEqual(await predicted(theirs));
  });
});
