import { expect, onTestFinished, test, vi } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { SHORT_CONTEXT } from "../../engine/device.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { altered } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { hole, scriptedModel } from "../support/scripted-model.ts";
import { randomPrompt, writeTinyModel } from "../support/tiny-model.ts";

const tokenizer = new Tokenizer((await ModelFile.open(await writeTinyModel())).vocabulary);
const LONG = [1, ...randomPrompt(1, 20_000)];
const chat = (decoder, prompt) => generate(decoder, prompt, { priority: "background", maxTokens: 1 });
const model = (script = {}) => scriptedModel(tokenizer, { context: 262_144, prefer: () => [300], ...script });

test.each([
  ["in many files", [2, 3, 4, 5, 6].map((seed) => randomPrompt(seed, 100))],
  ["in an empty file, whose prompt starts as every other does", [[1, 300]]],
])("a long conversation keeps its cache through completions %s", async (_, prompts) => {
  const { decoder } = model();
  await chat(decoder, LONG);
  for (const prompt of prompts) await generate(decoder, prompt);
  expect((await chat(decoder, [...LONG, 301])).computedTokens).toBe(1);
});

test("a conversation with no room for a copy is cut back in place", async () => {
  const decoder = new Decoder(altered(model().device, { fork: async () => false }), tokenizer);
  await chat(decoder, LONG);
  expect((await chat(decoder, [...LONG.slice(0, -1000), 2])).computedTokens).toBe(1);
  await chat(decoder, [...LONG.slice(0, 100), ...randomPrompt(2, 1000)]);
  expect((await chat(decoder, [...LONG.slice(0, -1000), 2])).computedTokens, "but not for another").toBe(1);
});

test("quick completions do not lengthen the steps of a slow conversation", async () => {
  const { device, steps } = model();
  let clock = 0;
  const run = (step) => ((clock += step.position > SHORT_CONTEXT ? 1000 : 1), device.run(step));
  const decoder = new Decoder(altered(device, { run }), tokenizer, { now: () => clock });
  await chat(decoder, LONG.slice(0, 8000));
  await generate(decoder, randomPrompt(2, 2000));
  steps.length = 0;
  await chat(decoder, LONG.slice(0, 9000));
  expect(Math.max(...steps.map(({ tokens }) => tokens.length))).toBe(64);
});

test("a long conversation waits for a longer pause before it is written again", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const saved = { best: async () => undefined, add: vi.fn(async () => {}) };
  await chat(new Decoder(model().device, tokenizer, { saved }), LONG);
  await vi.advanceTimersByTimeAsync(19_000);
  expect(saved.add).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect(saved.add).toHaveBeenCalledOnce();
});

test("a completion and its output keep to the positions that are set aside", async () => {
  const { request, steps } = model();
  expect(await request({ prompt: hole({ prefix: "x = 1;\n".repeat(5000) }), maxTokens: 5000 })).toMatchObject({
    finish: "limit",
  });
  expect(Math.max(...steps.map(({ position, tokens }) => position + tokens.length))).toBeLessThanOrEqual(SHORT_CONTEXT);
});
