import { readFile, writeFile } from "node:fs/promises";
import { afterAll, expect, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { cacheBytes } from "../../engine/gpu/cache-size.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { altered, largestDifference, loadOnGpu } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { randomPrompt, TINY_MAMBA, writeScratch, writeTinyModel } from "../support/tiny-model.ts";

const SEQUENCES = 3;
const file = await ModelFile.open(await writeTinyModel({ config: TINY_MAMBA }));
const { gpu, device, logits } = await loadOnGpu(file, { context: 262_144, sequences: SEQUENCES });
afterAll(() => device.dispose());

async function logitsAfter(sequence: number, position: number, tokens: number[]) {
  await device.run({ sequence, position, tokens, predictions: 1 });
  return logits();
}

test("memory, the saved state and a step's work are the same at ten times the length", async () => {
  let allocated = 0;
  const { storage } = gpu;
  gpu.storage = (...args) => (allocated++, storage.apply(gpu, args));
  const path = await writeScratch("");
  const costs = [];
  for (let position = 0; position < 2000; position += 200) {
    const step = { sequence: 0, position, tokens: randomPrompt(position, 200), predictions: 0 };
    await device.run(step);
    await device.save(0, position + 200, path);
    const work = device.prepare(step).reduce((sum, { work }) => sum + work, 0);
    costs.push({ memory: device.memory.bytes, saved: (await readFile(path)).length, work });
  }
  expect(costs.at(-1)).toEqual(costs[0]);
  expect(costs[0].memory).toBe(SEQUENCES * cacheBytes(file.config, "f16", 200));
  expect(allocated).toBe(0);
});

test("a fork and a restored file go on as their source would, even from inside the journal", async () => {
  const [prompt, next] = [randomPrompt(1, 100), randomPrompt(2, 1)];
  const expected = await logitsAfter(0, 0, [...prompt.slice(0, 90), ...next]);
  await logitsAfter(0, 0, prompt);
  const path = await writeScratch("");
  await device.save(0, 90, path);
  await device.fork(0, 1, 90);
  // The source moves on first, and must not take the fork's state with it.
  expect(largestDifference(await logitsAfter(0, 100, next), expected)).toBeGreaterThan(0.1);
  await device.restore(2, 90, path);
  for (const sequence of [1, 2])
    expect(largestDifference(await logitsAfter(sequence, 90, next), expected)).toBeLessThan(1e-4);

  await device.release(2);
  await writeFile(path, (await readFile(path)).subarray(0, -4));
  await expect(device.restore(2, 90, path)).rejects.toThrow("is cut short");
  expect(device.resumePoint(2, 90)).toBe(0);
});

test("a keystroke, a backspace and a wrong draft compute nothing twice", async () => {
  const tokenizer = new Tokenizer(file.vocabulary);
  const steps = [];
  const watched = altered(device, { run: (step) => (steps.push(step), device.run(step)) });
  const decoder = () => new Decoder(watched, tokenizer, { now: () => 0 });
  const prompt = randomPrompt(3, 150);
  const edits = [[...prompt, 300], prompt.slice(0, -20)];
  const expected = await Array.fromAsync([prompt, ...edits], (tokens) => generate(decoder(), tokens));

  steps.length = 0;
  const typing = decoder();
  const { text } = expected[0];
  const drafting = { before: "", drafts: [`${text.slice(0, text.length / 2)} w1 w2 w3`] };
  expect((await generate(typing, prompt, { drafting })).ids).toEqual(expected[0].ids);
  const takenBack = steps.slice(1).map(({ position }, i) => steps[i].position + steps[i].tokens.length - position);
  expect(Math.max(...takenBack)).toBeGreaterThan(0);
  const decoding = steps.filter(({ position }) => position > prompt.length - 8);
  expect(decoding.map(({ tokens }) => tokens.length)).toEqual(decoding.map(({ predictions }) => predictions));

  const results = await Array.fromAsync(edits, (tokens) => generate(typing, tokens));
  expect(results.map(({ ids }) => ids)).toEqual(expected.slice(1).map(({ ids }) => ids));
  // The mark is eight tokens before the prompt's end.
  expect(results.map(({ computedTokens }) => computedTokens)).toEqual([9, 1]);
});
