import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { CpuDevice, loadCpuBuild } from "../../engine/cpu/cpu-device.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Store } from "../../engine/store/store.ts";
import golden from "../golden/architectures.json";
import { largestDifference, loadOnGpu, nextTokens } from "../support/devices.ts";
import { fixture } from "../support/fixtures.ts";
import { tensorsSha256 } from "../support/golden-model.ts";

const { prompt, ends, ids, models } = golden;
/** The KV cache is f16, and the reference's f32. The logits have a standard deviation of 3. */
const TOLERANCE = 0.02;
/** Mamba has no such cache. */
const MAMBA_TOLERANCE = 0.0005;
/** llama.cpp rounds activations to 8 bits, which can reverse a lead smaller than this. */
const NEAR_TIE = 0.25;

const home = await mkdtemp(join(tmpdir(), "galerne-architectures-"));
afterAll(() => rm(home, { recursive: true }));

function imported(name: string): Promise<string> {
  const installation = { environment: {}, signal: new AbortController().signal, onProgress: () => {} };
  return new Store(home).install(fixture(`tiny-${name}`).replace(/\.gguf$/, ""), installation);
}

/** The sampled logits after each step, with the file's config changed by `change`. */
async function logitsOnGpu(path: string, change: (config) => object = () => ({}), steps = ends): Promise<number[]> {
  const file = await ModelFile.open(path);
  Object.assign(file.config, change(file.config));
  await using loaded = await loadOnGpu(file, { context: 256, sequences: 1 });
  const sampled = [];
  for (const [step, end] of steps.entries()) {
    const position = steps[step - 1] ?? 0;
    await loaded.device.run({ sequence: 0, position, tokens: prompt.slice(position, end), predictions: 1 });
    const all = await loaded.logits();
    sampled.push(...ids.map((id) => all[id]));
  }
  return sampled;
}

/** `npm run test:reference -- architectures --reporter=verbose` prints the figures. */
async function errorOf(ours: number[], reference: number[][], annotate): Promise<number> {
  const error = largestDifference(ours, reference.flat());
  await annotate(`largest error in a logit: ${error.toPrecision(2)}`);
  return error;
}

describe.each(Object.entries(models))("tiny-%s", (name, { tensorsSha256: sha256, logits, greedy }) => {
  const tolerance = name.startsWith("mamba") ? MAMBA_TOLERANCE : TOLERANCE;

  test("from our store gives transformers' logits on WebGPU", async ({ annotate }) => {
    expect(await errorOf(await logitsOnGpu(await imported(name)), logits, annotate)).toBeLessThan(tolerance);
  });

  test("from llama.cpp's converter gives them too", async ({ annotate }) => {
    expect(await tensorsSha256(fixture(`tiny-${name}`))).toBe(sha256);
    // That converter drops the window. Mistral 7B gets it back by its shape, which this model lacks.
    const ours = await logitsOnGpu(fixture(`tiny-${name}`), () => (name === "mistral" ? { window: 24 } : {}));
    expect(await errorOf(ours, logits, annotate)).toBeLessThan(tolerance);
  });

  test("gives transformers' tokens on the CPU", async ({ annotate, onTestFinished }) => {
    const file = await ModelFile.open(await imported(name));
    // llama.cpp has no window for this architecture.
    const length = file.config.window ?? prompt.length;
    const device = await CpuDevice.load(file.path, { context: length, sequences: 1 });
    onTestFinished(() => device.dispose());
    const chosen = [];
    for (let position = 0; position < length; position += 8) {
      const tokens = prompt.slice(position, position + 8);
      chosen.push(...(await nextTokens(device, { sequence: 0, position, tokens, predictions: 8 })));
    }
    const disputed = greedy.margins.slice(0, length).filter((_, position) => chosen[position] !== greedy.ids[position]);
    await annotate(`${length - disputed.length} of ${length} agree; the others lead by ${disputed.join(", ")}`);
    // A reversed tie between two experts moves the logits further.
    expect(disputed.filter((margin) => margin >= NEAR_TIE).length).toBeLessThanOrEqual(file.config.experts ? 2 : 0);
    expect(disputed.length).toBeLessThan(length / 10);
  });
});

test.for([
  ["Mixtral with a tensor for each expert, in mixed types", "mixtral", () => fixture("tiny-mixtral-old")],
  ["Devstral 2 as llama.cpp converts Mistral's own layout", "devstral2", () => fixture("tiny-devstral2-native")],
  ["Ministral 3 as we convert Mistral's own layout", "ministral3", () => imported("ministral3-native")],
])("%s gives transformers' logits", async ([, name, path], { annotate }) => {
  expect(await errorOf(await logitsOnGpu(await path()), models[name].logits, annotate)).toBeLessThan(TOLERANCE);
});

test("Ministral 3 departs from its FP8 weights by no more than Q8_0 does", async ({ annotate }) => {
  const { logits, fp8Logits } = models.ministral3;
  const rounding = largestDifference(logits.flat(), fp8Logits.flat());
  expect(rounding).toBeLessThan(0.3);
  const ours = await logitsOnGpu(await imported("ministral3"));
  expect(await errorOf(ours, fp8Logits, annotate)).toBeLessThan(1.1 * rounding);
});

test("Mamba-2 with several groups gives llama.cpp's logits", async ({ annotate }) => {
  await using model = await (await loadCpuBuild()).loadModel({ modelPath: fixture("tiny-mamba2-groups-f32") });
  const context = await model.createContext({ contextSize: 256, threads: 1 });
  const wanted = { generateNext: { logits: { filter: { tokens: ids } } } };
  const results = await context
    .getSequence()
    .controlledEvaluate(prompt.map((token, position) => (ends.includes(position + 1) ? [token, wanted] : token)));
  const theirs = ends.map((end) => ids.map((id) => results[end - 1].next.logits.get(id)));
  const ours = await logitsOnGpu(fixture("tiny-mamba2-groups"));
  expect(await errorOf(ours, theirs, annotate)).toBeLessThan(MAMBA_TOLERANCE);
});

test.for([
  ["mistral", "a window one token wider", ({ window }) => ({ window: window + 1 })],
  ["mixtral", "one expert a token", () => ({ experts: { count: 8, used: 1 } })],
  ["ministral3", "no query scaling", () => ({ queryScaling: undefined })],
  ["ministral3", "no YaRN", () => ({ yarn: undefined })],
  ["devstral2", "no YaRN gain", ({ yarn }) => ({ yarn: { ...yarn, gain: 1 } })],
  ["devstral2", "the usual YaRN ramp", ({ yarn }) => ({ yarn: { ...yarn, betaFast: 32 } })],
])("tiny-%s with %s is far from the reference", async ([name, , change], { annotate }) => {
  const ours = await logitsOnGpu(await imported(name), change, ends.slice(0, 2));
  expect(await errorOf(ours, models[name].logits, annotate)).toBeGreaterThan(10 * TOLERANCE);
});
