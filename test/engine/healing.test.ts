import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Constraint } from "../../engine/decode/constraint.ts";
import { Decoder } from "../../engine/decode/decoder.ts";
import { heal } from "../../engine/decode/healing.ts";
import { TokenTable } from "../../engine/decode/token-table.ts";
import type { Device } from "../../engine/device.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { DEVICES } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { bytesOf, SEEDED, texts } from "../support/tokenizer-properties.ts";

const file = await ModelFile.open(STARTER_GGUF);
const tokenizer = new Tokenizer(file.vocabulary);
const table = new TokenTable(tokenizer);

describe.each(Object.entries(DEVICES))("with real weights on %s", (_, load) => {
  let device: Device;
  let decoder: Decoder;
  beforeAll(async () => {
    device = await load(file, { context: 64, sequences: 1 });
    decoder = new Decoder(device, tokenizer);
  });
  afterAll(() => device?.dispose());

  test("a half-typed word is finished, where the model alone stumbles", async () => {
    const prompt = tokenizer.encode("def add(a, b):\n    retu");
    expect((await generate(decoder, prompt, { maxTokens: 4, heal: true })).text).toBe("rn a + b");
    expect((await generate(decoder, prompt, { maxTokens: 4 })).text).not.toMatch(/^rn a/);
  });

  test("what was typed is kept, though the model would have written something else", async () => {
    const [start, typed] = ["def add(a, b):\n   ", " zeb"];
    const { ids, text, promptTokens } = await generate(decoder, tokenizer.encode(start + typed), {
      maxTokens: 3,
      heal: true,
    });
    expect(promptTokens).toBe(tokenizer.encode(start).length);
    expect(bytesOf(tokenizer, ids)).toBe(typed + text);
  });

  test("each keystroke within a word computes one token", async () => {
    const costs = [];
    for (const typed of ["n", "nu", "num", "nump"]) {
      const prompt = tokenizer.encode(`import os\nimport ${typed}`);
      costs.push((await generate(decoder, prompt, { maxTokens: 1, heal: true })).computedTokens);
    }
    expect(costs.slice(1)).toEqual([1, 1, 1]);
  });
});

test("healing stops at a control token, and leaves a token to run", () => {
  const [marker, word] = [tokenizer.marker("<|im_start|>")!, tokenizer.encode("ret")];
  expect(heal(table, [...word, marker])).toEqual({ tokens: [...word, marker], owed: "" });
  expect(heal(table, [marker, ...word])).toEqual({ tokens: [marker], owed: "ret" });
  expect(heal(table, word)).toEqual({ tokens: word, owed: "" });
});

test("healing loses no byte, and allows exactly the tokens that agree with what it took", async () => {
  const all = [...file.vocabulary.pieces.keys()].filter((id) => tokenizer.isText(id));
  const spelled = all.map((id) => tokenizer.bytes(id)!);
  let healed = 0;
  const property = fc.property(texts(tokenizer), (text) => {
    const prompt = tokenizer.encode(text);
    const { tokens, owed } = heal(table, prompt);
    expect(bytesOf(tokenizer, tokens) + owed).toBe(bytesOf(tokenizer, prompt));
    if (owed !== "") healed++;
    // Whichever allowed token is chosen, what is still owed must be possible too.
    for (let rest = owed; rest !== ""; rest = rest.slice(1)) {
      const agreeing = all.filter((_, i) => spelled[i].startsWith(rest) || rest.startsWith(spelled[i]));
      expect([...Constraint.of(table, rest).mask()!.sort()]).toEqual(agreeing);
      expect(agreeing).not.toEqual([]);
    }
  });
  await fc.assert(property, SEEDED);
  expect(healed).toBeGreaterThan(50);
});
