import { expect, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { largestDifference, loadOnGpu } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { randomPrompt, writeTinyModel } from "../support/tiny-model.ts";

const SMALL = { layers: 1, width: 32, feedForward: 32, heads: 2, kvHeads: 1, trainedContext: 2 ** 19 };
const open = async (config = {}) => ModelFile.open(await writeTinyModel({ config: { ...SMALL, ...config } }));

/** Adds up the buffers that WebGPU holds, whatever they are for. */
function meter() {
  const live = new Set<GPUBuffer>();
  const wrap = (device: GPUDevice) => {
    const create = device.createBuffer.bind(device);
    device.createBuffer = (descriptor) => {
      const buffer = create(descriptor);
      const destroy = buffer.destroy.bind(buffer);
      buffer.destroy = () => (live.delete(buffer), destroy());
      live.add(buffer);
      return buffer;
    };
    return device;
  };
  const bytes = (label = /./) => [...live].reduce((sum, it) => sum + (label.test(it.label) ? it.size : 0), 0);
  return { wrap, bytes };
}

async function fill(device, sequence, from, to) {
  for (let position = from; position < to; position += 512) {
    const tokens = randomPrompt(position, Math.min(512, to - position));
    await device.run({ sequence, position, tokens, predictions: 0 });
  }
}

test.each([
  ["f16", 2],
  ["q8", 1],
])("memory in %s follows the arithmetic, up to 256K and past the binding limit", async (cacheType, bytesPerNumber) => {
  const { wrap, bytes } = meter();
  const [layers, kvHeads, headSize] = [2, 2, 128];
  const file = await open({ layers, kvHeads, headSize });
  await using loaded = await loadOnGpu(file, { context: 2 ** 19, sequences: 4, cacheType }, { wrap });
  const others = bytes() - bytes(/^(keys|values)$/);
  const arithmetic = (positions) => positions * layers * 2 * kvHeads * headSize * bytesPerNumber;
  expect(bytes() - others).toBeLessThan(arithmetic(1024));

  for (let position = 0; position <= 262_144; position += 512) {
    await loaded.device.memory.reserve({ sequence: 0, position, tokens: Array(512) });
    if (position < 8192) continue;
    expect((bytes() - others) / arithmetic(position + 512)).toSatisfy((ratio) => ratio >= 1 && ratio < 1.1);
  }
  expect(loaded.device.failure).toBeUndefined();
});

test("a window's memory is the same at ten times the length", async () => {
  const { wrap, bytes } = meter();
  await using loaded = await loadOnGpu(await open({ window: 40 }), { context: 2 ** 19, sequences: 1 }, { wrap });
  await fill(loaded.device, 0, 0, 1024);
  const early = bytes();
  await fill(loaded.device, 0, 1024, 10_240);
  expect(bytes()).toBe(early);
  expect([10_000, 9000].map((position) => loaded.device.resumePoint(0, position))).toEqual([10_000, 0]);
});

test("a window keeps what the end of the prompt sees, however long the answer", async () => {
  await using loaded = await loadOnGpu(await open({ window: 40 }), { context: 4096, sequences: 1 });
  const step = { sequence: 0, position: 500, tokens: [300], predictions: 1, mark: "prompt" };
  await fill(loaded.device, 0, 0, 500);
  const first = await loaded.device.run(step);
  await fill(loaded.device, 0, 501, 2500);
  expect(loaded.device.resumePoint(0, 900)).toBe(500);
  expect(await loaded.device.run(step)).toEqual(first);
});

test("forks share their prefix's memory, and neither sees what the other writes", async () => {
  await using loaded = await loadOnGpu(await open(), { context: 2048, sequences: 4 });
  const { device } = loaded;
  const next = (sequence, position) => device.run({ sequence, position, tokens: [300], predictions: 1 });
  await fill(device, 0, 0, 1100);
  const [expected, bytes] = [await next(0, 1100), device.memory.bytes];
  for (const fork of [1, 2, 3]) {
    await device.fork(0, fork, 1090);
    await fill(device, fork, 1090, 1100 + fork);
  }
  expect(device.memory.bytes).toBe(bytes);
  expect(await next(0, 1100)).toEqual(expected);
  expect(await next(1, 1100)).not.toEqual(expected);
});

test("when the capacity runs out, the least recent prompt is evicted and the others stay", async () => {
  const file = await open();
  await using loaded = await loadOnGpu(file, { context: 1024, sequences: 4, capacity: 768 });
  const decoder = new Decoder(loaded.device, new Tokenizer(file.vocabulary));
  const cost = async (seed) => (await generate(decoder, randomPrompt(seed, 300))).computedTokens;
  expect(await Array.fromAsync([1, 2, 3, 1, 4, 1, 3, 2], cost)).toEqual([300, 300, 300, 1, 300, 1, 1, 300]);
  expect(loaded.device.memory.bytes).toBeLessThanOrEqual(1024 * 2 * 16 * 2);
});

test("a dispatch reads one slab, and logits do not depend on how many there are", async () => {
  const file = await open();
  const run = async (maxBindingBytes) => {
    await using loaded = await loadOnGpu(file, { context: 1024, sequences: 1 }, { maxBindingBytes });
    const step = { sequence: 0, position: 1000, tokens: [300], predictions: 1 };
    await fill(loaded.device, 0, 0, 1000);
    await loaded.device.run(step);
    const sweeps = loaded.device.prepare(step).filter(({ kernel }) => kernel.name === "attention decode");
    return { logits: await loaded.logits(), keys: sweeps.map(({ bytes }) => bytes / 64) };
  };
  const [one, several] = [await run(undefined), await run(8192)];
  expect([one.keys, several.keys]).toEqual([[1001], [256, 256, 256, 233]]);
  expect(largestDifference(one.logits, several.logits)).toBeLessThan(1e-3);
});
