import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { CONCURRENT_JOBS } from "../../engine/decode/scheduler.ts";
import type { Device, Step } from "../../engine/device.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { altered, DEVICES, nextTokens } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { randomPrompt, writeTinyModel } from "../support/tiny-model.ts";

// llama.cpp would pad any other size, and spare positions would hide a context that fills up one too soon.
const CONTEXT = 256;
const file = await ModelFile.open(await writeTinyModel());
const tokenizer = new Tokenizer(file.vocabulary);
const [A, B, C] = [randomPrompt(1, 100), randomPrompt(2, 60), randomPrompt(3, 40)];

describe.each(Object.entries(DEVICES))("on %s", (_, load) => {
  let device: Device;
  beforeAll(async () => {
    device = await load(file, { context: CONTEXT, sequences: CONCURRENT_JOBS });
  });
  afterAll(() => device?.dispose());

  /** A decoder with an empty cache, and the steps that it gives the device. */
  function watched(maxBatch = 16, onStep: (count: number) => void = () => {}) {
    const steps: Step[] = [];
    const run = (step: Step) => {
      onStep(steps.push(step));
      return device.run(step);
    };
    const decoder = new Decoder(altered(device, { maxBatch, run }), tokenizer, { now: () => 0 });
    return { decoder, steps, computed: () => steps.splice(0).flatMap((step) => step.tokens) };
  }

  const uncached = async (prompt: number[]) => (await generate(watched(64).decoder, prompt)).ids;

  test("the model's answer depends on the start of the prompt, or these tests would prove little", async () => {
    expect(await uncached([...C, ...A.slice(40)])).not.toEqual(await uncached(A));
  });

  test.each([1, 3, 7, 32, 33])("chunks of %i give the same answer", async (size) => {
    const { decoder, steps } = watched(size);
    expect((await generate(decoder, B)).ids).toEqual(await uncached(B));
    expect(steps).toHaveLength(Math.ceil(B.length / size) + 7);
  });

  test.each([
    ["the same prompt", A, 1],
    ["a longer prompt", [...A, ...C.slice(0, 3)], 3],
    ["a shorter prompt", A.slice(0, 70), 1],
    ["an edited prompt", A.with(80, 300), 20],
    ["another prompt", B, B.length],
  ])("%s computes only what is new, and gives the same answer", async (_, prompt, cost) => {
    const expected = await uncached(prompt);
    const { decoder, computed } = watched();
    await generate(decoder, A);
    computed();
    const result = await generate(decoder, prompt);
    expect(result).toMatchObject({ ids: expected, promptTokens: prompt.length, computedTokens: cost });
    expect(computed()).toEqual([...prompt.slice(-cost), ...expected.slice(0, -1)]);
  });

  test("a conversation does not compute the last answer again", async () => {
    const { decoder } = watched();
    const next = [...B, ...(await generate(decoder, B)).ids, ...C];
    const result = await generate(decoder, next);
    expect(result).toMatchObject({ computedTokens: C.length + 1, ids: await uncached(next) });
  });

  test("two files stay cached though they share a header, and a third replaces the older", async () => {
    const [a, b, c] = [A, B, C].map((body) => [...randomPrompt(4, 8), ...body]);
    const expected = await uncached(a);
    const { decoder } = watched();
    await generate(decoder, a);
    await generate(decoder, b);
    expect(await generate(decoder, a)).toMatchObject({ computedTokens: 1, ids: expected });
    await generate(decoder, c);
    expect((await generate(decoder, a)).computedTokens).toBe(1);
    expect((await generate(decoder, b)).computedTokens).toBe(B.length);
  });

  test.each([
    ["prefill", 3, A.length - 3 * 16],
    ["decoding", 9, 1],
  ])("a cancel during %s stops at the next step and keeps the cache", async (_, lastStep, cost) => {
    const expected = await uncached(A);
    const cancel = new AbortController();
    const { decoder, steps } = watched(16, (count) => count === lastStep && cancel.abort());
    await expect(generate(decoder, A, { signal: cancel.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(steps).toHaveLength(lastStep);
    expect(await generate(decoder, A)).toMatchObject({ computedTokens: cost, ids: expected });
  });

  test("a job that is cancelled while it waits evicts nothing", async () => {
    const { decoder } = watched();
    await generate(decoder, A);
    const cancel = new AbortController();
    const jobs = [generate(decoder, B), generate(decoder, C, { signal: cancel.signal })];
    cancel.abort();
    expect((await Promise.allSettled(jobs)).map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect((await generate(decoder, A)).computedTokens).toBe(1);
  });

  test("interactive jobs pre-empt a background one at its next step, without evicting it", async () => {
    const expected = [await uncached(A), await uncached(B), await uncached(C)];
    const jobs: ReturnType<typeof generate>[] = [];
    const { decoder, steps } = watched(16, (count) => {
      if (count === 2) jobs.push(generate(decoder, B), generate(decoder, C));
    });
    const results = [await generate(decoder, A, { priority: "background" }), ...(await Promise.all(jobs))];
    expect(results.map(({ ids }) => ids)).toEqual(expected);
    const inBackground = steps.map(({ sequence }) => (sequence === steps[0].sequence ? "b" : "i")).join("");
    expect(inBackground).toBe("bb" + "i".repeat(4 + 7 + 3 + 7) + "b".repeat(5 + 7));
  });

  test("many jobs at once each get their own answer", async () => {
    const prompts = [A, B, C, B.slice(0, 50), A, C];
    const expected = [];
    for (const prompt of prompts) expected.push(await uncached(prompt));
    const { decoder } = watched();
    const results = await Promise.all(
      prompts.map((prompt, i) => generate(decoder, prompt, { priority: i % 2 ? "interactive" : "background" })),
    );
    expect(results.map(({ ids }) => ids)).toEqual(expected);
  });

  test("a step that fails leaves the cache true and the decoder usable", async () => {
    const expected = await uncached(A);
    const { decoder } = watched(16, (count) => count === 3 && expect.unreachable("the device failed"));
    await expect(generate(decoder, A)).rejects.toThrow("the device failed");
    expect(await generate(decoder, A)).toMatchObject({ computedTokens: A.length - 2 * 16, ids: expected });
  });

  test("a seed fixes what is sampled, cached or not", async () => {
    const { decoder } = watched();
    const sample = async (seed: number) => (await generate(decoder, C, { sampling: { temperature: 1, seed } })).ids;
    const first = await sample(7);
    expect(await sample(7)).toEqual(first);
    expect(await sample(8)).not.toEqual(first);
    expect(new Set(first).size).toBeGreaterThan(6);
  });

  test.each([0, 1])("each position keeps to its own mask at temperature %i", async (temperature) => {
    const masks = Array.from({ length: 31 }, (_, i) => Uint32Array.of(i, 31 + i, 700 + i, 1023 - i));
    const step = { sequence: 0, position: 0, tokens: C, predictions: 32, sampling: { temperature } };
    const chosen = await nextTokens(device, { ...step, sampling: { temperature, masks } });
    expect(new Set(masks.map((mask, i) => mask.indexOf(chosen[i])))).toEqual(new Set([0, 1, 2, 3]));
    expect(chosen[31]).toBe((await nextTokens(device, step))[31]);
  });

  test("a mask that allows the likeliest token changes nothing", async () => {
    const step = { sequence: 0, position: 0, tokens: C, predictions: 32 };
    const free = await nextTokens(device, step);
    const masks = free.map(() => Uint32Array.from(new Set([...free, ...B])));
    expect(await nextTokens(device, { ...step, sampling: { masks } })).toEqual(free);
  });

  test.each([0, 0.7])("odds are those among the allowed tokens, at temperature %f", async (temperature) => {
    const predict = async (...mask: number[]) => {
      const sampling = { temperature, masks: [Uint32Array.from(mask)] };
      const [{ token, probability, runnerUp }] = await device.run({
        sequence: 0,
        position: 0,
        tokens: [300],
        predictions: 1,
        sampling,
      });
      return new Map([[token, probability], ...(runnerUp ? [[runnerUp.token, runnerUp.probability] as const] : [])]);
    };
    const [free] = await device.run({ sequence: 0, position: 0, tokens: [300], predictions: 1 });
    const odds = free.probability / (free.probability + free.runnerUp!.probability);
    expect(odds).toBeGreaterThan(0.51);
    const pair = await predict(free.runnerUp!.token, free.token);
    expect(pair.get(free.token)).toBeCloseTo(odds, 3);
    expect(pair.get(free.runnerUp!.token)).toBeCloseTo(1 - odds, 3);
    expect(await predict(file.vocabulary.eos!)).toEqual(new Map([[file.vocabulary.eos, 1]]));
  });

  test("right and wrong drafts leave the answer and the cache as they were", async () => {
    const job = { maxTokens: 24, heal: true };
    const plain = await generate(watched().decoder, C, job);
    const { decoder, steps } = watched();
    const drafts = [`${plain.text.slice(0, 20)}wrong${plain.text.slice(25)}`];
    const drafted = await generate(decoder, C, { ...job, drafting: { drafts, before: "" } });
    expect(drafted.ids).toEqual(plain.ids);
    const predictions = steps.reduce((sum, step) => sum + step.predictions, 0);
    expect(predictions, "a draft was rejected").toBeGreaterThan(24);
    expect(drafted.steps, "a draft was accepted").toBeLessThan(plain.steps);
    const longer = [...C.slice(0, plain.promptTokens), ...plain.ids];
    expect(await generate(decoder, longer)).toMatchObject({ computedTokens: 1, ids: await uncached(longer) });
  });

  test("a full context ends the answer, and harms no sequence", async ({ onTestFinished }) => {
    const prompt = randomPrompt(5, CONTEXT - 3);
    const roomy = await load(file, { context: 512, sequences: 1 });
    onTestFinished(() => roomy.dispose());
    const expected = (await generate(new Decoder(roomy, tokenizer), prompt, { maxTokens: 4 })).ids;

    const { decoder } = watched(64);
    await generate(decoder, A);
    const neighbour = await generate(decoder, B);
    expect(await generate(decoder, prompt)).toMatchObject({ finish: "limit", ids: expected });
    expect(await generate(decoder, prompt)).toMatchObject({ computedTokens: 1, ids: expected });
    expect(await generate(decoder, B)).toMatchObject({ computedTokens: 1, ids: neighbour.ids });
  });

  test("an empty or overlong prompt is refused before any step", async () => {
    const { decoder, steps } = watched();
    await expect(generate(decoder, [])).rejects.toThrow("The prompt is empty.");
    await expect(generate(decoder, randomPrompt(6, CONTEXT + 1))).rejects.toThrow("257 tokens, and the context 256");
    expect(steps).toEqual([]);
  });
});

test("a character that spans tokens comes out whole, and a control token ends the text", async () => {
  const script = [...tokenizer.encode("é🙂"), file.vocabulary.eos!, 300];
  const run = async () => [{ token: script.shift()!, probability: 1 }];
  const memory = { fits: () => true, resumePoint: (_, position) => position };
  const sizes = { options: { context: 64, sequences: 1 }, maxBatch: 64, efficientBatch: 16 };
  const decoder = new Decoder({ ...sizes, run, ...memory }, tokenizer);
  const { finish, outputs } = await generate(decoder, C);
  expect(finish).toBe("end");
  expect(outputs.map(({ text }) => text)).toEqual(["", "é", "", "", "", "🙂"]);
});
