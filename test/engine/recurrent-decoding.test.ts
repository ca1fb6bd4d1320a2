import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { DEVICES } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { randomPrompt, TINY_MAMBA, writeTinyModel } from "../support/tiny-model.ts";

const file = await ModelFile.open(await writeTinyModel({ config: TINY_MAMBA }));
const tokenizer = new Tokenizer(file.vocabulary);
const PROMPT = randomPrompt(1, 200);

describe.each(Object.entries(DEVICES))("a recurrent model on %s", (_, load) => {
  let device;
  beforeAll(async () => void (device = await load(file, { context: 1024, sequences: 2 })));
  afterAll(() => device?.dispose());
  const fresh = () => new Decoder(device, tokenizer, { now: () => 0 });

  test("computes a few tokens for a keystroke, and only the new ones for a turn", async () => {
    const decoder = fresh();
    await generate(decoder, PROMPT);
    for (let typed = 1; typed < 24; typed++) {
      const prompt = [...PROMPT, ...randomPrompt(2, typed), 300 + typed];
      expect((await generate(decoder, prompt, { maxTokens: 2 })).computedTokens).toBeLessThanOrEqual(17);
    }
    const { ids } = await generate(decoder, PROMPT);
    expect((await generate(decoder, [...PROMPT, ...ids, 300, 301])).computedTokens).toBe(3);
  });

  test.each([100, 200])("forks at its mark or its end, here %i, and keeps its own state", async (length) => {
    const run = (sequence, position, end, mark) =>
      device.run({ sequence, position, tokens: [...PROMPT, 300].slice(position, end), predictions: 1, mark });
    const odds = async (sequence, position) => (await run(sequence, position, 201))[0].probability;
    const expected = await odds(1, 0);
    await run(0, 0, 100);
    await run(0, 100, 200, "prompt");
    expect(await device.fork(0, 1, length, length)).toBe(true);
    expect(await odds(1, length)).toBeCloseTo(expected, 4);
    expect(await odds(0, 200)).toBeCloseTo(expected, 4);
  });

  test("goes on after a wrong draft without starting again", async () => {
    const plain = await generate(fresh(), PROMPT, { maxTokens: 24 });
    const drafts = [`${plain.text.slice(0, 40)}wrong${plain.text.slice(45)}`];
    const [run, steps] = [device.run.bind(device), []];
    device.run = (step) => (steps.push(step), run(step));
    const drafted = await generate(fresh(), PROMPT, { maxTokens: 24, drafting: { drafts, before: "" } });
    expect(drafted.ids).toEqual(plain.ids);
    expect(
      steps.reduce((sum, step) => sum + step.predictions, 0),
      "a draft was rejected",
    ).toBeGreaterThan(24);
    expect(steps.flatMap((step) => step.tokens).length).toBeLessThan(PROMPT.length + 4 * 24);
  });
});
