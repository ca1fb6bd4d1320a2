import { GGMLQuantizationType } from "@huggingface/gguf";
import * as fc from "fast-check";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { typed } from "../../engine/store/gguf-writer.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { expectSameAsLibrary } from "../support/gguf-library.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { writeScratch, writeTinyModel, type TinyModel } from "../support/tiny-model.ts";

/** One short line: the file, the cause, and then the remedy. */
const CLEAR = /^Cannot use the model: [^\p{Cc}]{10,200}\. (Download|Choose|Give) [^\p{Cc}]{1,100}\.$/u;

const SMALLEST: TinyModel = { config: { layers: 1, vocabulary: 260 }, formatOf: () => "Q4_0" };
const path = await writeTinyModel(SMALLEST);
const whole = await readFile(path);
const headerBytes = (await readGguf(path)).tensors.get("token_embd.weight")!.offset;

async function refusal(path: string): Promise<string> {
  const message = await ModelFile.open(path, "the model").then(
    () => "accepted",
    (error) => error.message,
  );
  expect(message).toMatch(CLEAR);
  return message;
}

function patched(write: (bytes: Buffer) => unknown): Promise<string> {
  const bytes = Buffer.from(whole);
  write(bytes);
  return writeScratch(bytes, "patched.gguf");
}

const after = (text: string) => whole.indexOf(text) + text.length;

describe("the reader agrees with @huggingface/gguf", () => {
  test("on a real model", () => expectSameAsLibrary(STARTER_GGUF));

  test("on every type of value", async () => {
    const values = {
      ...{ UINT8: 200, INT8: -100, UINT16: 60_000, INT16: -30_000, UINT32: 4e9, INT32: -2e9 },
      ...{ UINT64: 2n ** 40n, INT64: -(2n ** 40n), FLOAT32: 0.1, FLOAT64: 0.1, BOOL: true, STRING: "é" },
    };
    const keys = Object.entries(values).flatMap(([type, value]) => [
      [type, typed(type as never, value)],
      // The library cannot write a list of UINT8.
      [`${type}s`, typed(type as never, type === "UINT8" ? value : [value, value])],
    ]);
    await expectSameAsLibrary(
      await writeTinyModel({ edit: (metadata) => Object.assign(metadata, Object.fromEntries(keys)) }),
    );
  });
});

test("a leading U+FEFF survives, and so does a header longer than the first read", async () => {
  const name = `\ufeff${"x".repeat(9 * 2 ** 20)}`;
  const { config } = await ModelFile.open(await writeTinyModel({ config: { name } }));
  expect([config.name![0], config.name!.length]).toEqual([name[0], name.length]);
});

describe("a file is refused, with the cause and the remedy,", () => {
  test("wherever it is cut", async () => {
    const lengths = [...whole.keys()].filter((at) => at >= 4 && (at < 100 || at % (at < headerBytes ? 23 : 997) === 0));
    for (const length of [...lengths, headerBytes - 1, headerBytes, whole.length - 1]) {
      expect(await refusal(await writeScratch(whole.subarray(0, length), "cut.gguf"))).toContain("it is cut short");
    }
  });

  test.each(["", "GGU", "<!DOCTYPE html>", "version https://git-lfs.github.com/spec/v1\n"])(
    "if it holds %j",
    async (text) => {
      expect(await refusal(await writeScratch(text))).toContain("it is not a GGUF file");
    },
  );

  test("if it is a folder", async () => {
    expect(await refusal(dirname(path))).toContain("it is not a GGUF file");
  });

  test.each<[string, (bytes: Buffer) => unknown]>([
    ["GGUF version is 1", (bytes) => bytes.writeUInt32LE(1, 4)],
    ["little-endian", (bytes) => bytes.writeUInt32BE(3, 4)],
    ["claims a list of 1099511627776", (bytes) => bytes.writeBigUInt64LE(2n ** 40n, 8)],
    ["claims a list of", (bytes) => bytes.writeBigInt64LE(-1n, 16)],
    ["claims a list of 4294967295", (bytes) => bytes.writeUInt32LE(2 ** 32 - 1, after("ggml.tokens") + 8)],
    ["within its header", (bytes) => bytes.writeBigInt64LE(-1n, 24)],
    ["a tensor of 900 dimensions", (bytes) => bytes.writeUInt32LE(900, after("attn_q.weight"))],
    ["unknown type 99", (bytes) => bytes.writeUInt32LE(99, after("general.architecture"))],
    [
      "attn_q.weight is IQ2_XS",
      (bytes) => bytes.writeUInt32LE(GGMLQuantizationType.IQ2_XS, after("attn_q.weight") + 20),
    ],
    ["attn_q.weight is #999", (bytes) => bytes.writeUInt32LE(999, after("attn_q.weight") + 20)],
    ["64x64 of Q4_K", (bytes) => bytes.writeUInt32LE(GGMLQuantizationType.Q4_K, after("attn_q.weight") + 20)],
  ])("for its header: %s", async (cause, write) => {
    expect(await refusal(await patched(write))).toContain(cause);
  });

  test.each([
    ["general.architecture", typed("STRING", "mamba"), 'its architecture, "mamba", is unknown'],
    ["general.alignment", typed("UINT32", 0), "its alignment"],
    ["general.alignment", typed("INT32", -32), "its alignment"],
    ["split.count", typed("UINT16", 3), "part 1 of 3, and renamed"],
    ["tokenizer.ggml.model", typed("STRING", "bert"), "its tokenizer"],
    ["tokenizer.ggml.scores", typed("FLOAT32", [0]), "one score for each token"],
    ["llama.block_count", typed("UINT32", 4e9), "block_count"],
    ["llama.block_count", typed("UINT32", 2), "lacks the tensor blk.1."],
    ["llama.feed_forward_length", typed("UINT32", 256), "which its metadata rules out"],
    ["llama.expert_count", typed("UINT32", 8), "0 of 8 experts"],
    ["llama.rope.scaling.factor", typed("FLOAT32", 4), "RoPE scaling"],
    ["llama.rope.dimension_count", typed("UINT32", 8), "RoPE over part of a head"],
    ["llama.attention.head_count_kv", typed("UINT32", 3), "4 query heads on 3 key heads"],
  ])("for its %s (%#)", async (key, value, cause) => {
    const file = await writeTinyModel({ ...SMALLEST, edit: (metadata) => (metadata[key] = value) });
    expect(await refusal(file)).toContain(cause);
  });

  test("for a tensor that the forward pass would leave out", async () => {
    const file = await writeTinyModel({
      edit: (_, tensors) => tensors.set("blk.0.attn_output.bias", tensors.get("output_norm.weight")!),
    });
    expect(await refusal(file)).toContain("blk.0.attn_output.bias");
  });
});

test("a missing file is called so", async () => {
  await expect(ModelFile.open(`${path}.gone`)).rejects.toThrow("there is no such file or folder.");
});

test("a damaged header gives a usable file or a clear refusal", async () => {
  // The vocabulary, in the middle, would otherwise take nearly all of the damage.
  const place = fc.oneof(
    fc.nat(700),
    fc.nat(headerBytes - 1),
    fc.nat(900).map((back) => headerBytes - 1 - back),
  );
  const damage = fc.array(fc.tuple(place, fc.oneof(fc.nat(12), fc.nat(255))), { minLength: 1, maxLength: 3 });
  let refused = 0;
  const property = fc.asyncProperty(damage, async (changes) => {
    const damaged = await patched((bytes) => changes.forEach(([at, value]) => (bytes[at] = value)));
    await ModelFile.open(damaged, "the model").then(
      (file) => new Tokenizer(file.vocabulary).encode("still usable"),
      ({ message }) => {
        refused++;
        expect(message).toMatch(CLEAR);
      },
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(refused).toBeGreaterThan(750);
});
