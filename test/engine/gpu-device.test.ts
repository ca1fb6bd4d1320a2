import { truncate } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { rowsInMemory } from "../../bench/seeded/weights.ts";
import { CpuDevice } from "../../engine/cpu/cpu-device.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { largestDifference, loadOnGpu, nextTokens, type GpuSetup } from "../support/devices.ts";
import { randomPrompt, TINY_MAMBA, writeTinyModel, type TinyModel } from "../support/tiny-model.ts";

const OPTIONS = { context: 128, sequences: 1 };
const PROMPT = randomPrompt(1, 100);
const PREFILL = { sequence: 0, position: 0, tokens: PROMPT, predictions: 1 };
const DECODE = { sequence: 0, position: PROMPT.length, tokens: [300], predictions: 1 };

const WIDE = { architecture: "qwen2", width: 256, feedForward: 256, heads: 2, kvHeads: 1, headSize: 128 } as const;
const Q4_K_M: TinyModel["formatOf"] = (name) => (/attn_v|ffn_down|^output/.test(name) ? "Q6_K" : "Q4_K");

const open = async (model?: TinyModel) => ModelFile.open(await writeTinyModel(model));
const vector = (values: number[]) =>
  rowsInMemory("F32", 1, values.length, new Uint8Array(Float32Array.from(values).buffer));

/** Logs every call to a real device, and to its queue, encoders and passes. */
function recordInto(calls: { name: string; args: unknown[] }[]) {
  return function wrap<T extends object>(real: T): T {
    return new Proxy(real, {
      get(_, name: string) {
        const member = Reflect.get(real, name);
        if (name === "queue") return wrap(member as object);
        if (typeof member !== "function") return member;
        return (...args: unknown[]) => {
          calls.push({ name, args });
          const result = member.apply(real, args);
          return name === "createCommandEncoder" || name === "beginComputePass" ? wrap(result) : result;
        };
      },
    });
  };
}

const EIGHT_EXPERTS = { architecture: "llama", experts: { count: 8, used: 2 } } as const;

describe.each([
  ["Q8_0", {}, () => "Q8_0" as const, 6],
  ["Q4_K_M", {}, Q4_K_M, 7],
  ["Q8_0 Mixtral", EIGHT_EXPERTS, () => "Q8_0" as const, 9],
  ["Q8_0 Mamba", TINY_MAMBA, () => "Q8_0" as const, 5],
])("a %s model", (_, config, formatOf, dispatchesPerLayer) => {
  test(`decodes in ${dispatchesPerLayer} dispatches a layer, reads back sixteen bytes and allocates nothing`, async () => {
    const calls: { name: string; args: unknown[] }[] = [];
    const argsOf = (method: string) => calls.filter(({ name }) => name === method).map(({ args }) => args);
    const file = await open({ config: { ...WIDE, ...config, layers: 4 }, formatOf });
    await using loaded = await loadOnGpu(file, OPTIONS, { wrap: recordInto(calls) });
    expect(argsOf("createBindGroup")).not.toEqual([]);

    for (const step of [PREFILL, { ...DECODE, sampling: { temperature: 1, masks: [Uint32Array.of(5, 6)] } }, DECODE]) {
      calls.length = 0;
      await loaded.device.run(step);
      expect(calls.map(({ name }) => name).filter((name) => /^create(?!CommandEncoder)/.test(name))).toEqual([]);
      expect(argsOf("copyBufferToBuffer").map((args) => args.at(-1))).toEqual([16]);
    }
    // Outside the layers are the embedding, the head and the sampler.
    expect(argsOf("dispatchWorkgroups")).toHaveLength(4 * dispatchesPerLayer + 3);
  });
});

test("logits are the same with every tensor split, and with the portable kernels", async () => {
  const file = await open({ config: { ...WIDE, layers: 1 }, formatOf: Q4_K_M });
  const run = async (setup: GpuSetup) => {
    await using loaded = await loadOnGpu(file, { ...OPTIONS, context: 64 }, setup);
    const logits: number[] = [];
    for (const [from, to] of [
      [0, 40],
      [40, 46],
      [46, 47],
    ]) {
      await loaded.device.run({ sequence: 0, position: from, tokens: PROMPT.slice(from, to), predictions: 1 });
      logits.push(...(await loaded.logits()));
    }
    return { logits, dispatches: loaded.device.prepare({ ...DECODE, position: 47 }).length };
  };
  // Parts of 64 rows, which cut each head in two.
  const [whole, split] = [await run({}), await run({ maxBindingBytes: 16 * 1024, portable: true })];
  expect(split.dispatches).toBeGreaterThan(5 * whole.dispatches);
  expect(largestDifference(split.logits, whole.logits)).toBeLessThan(1e-3);
});

test.each<[string, TinyModel]>([
  ["biases and half-split RoPE", { config: { architecture: "qwen2" } }],
  ["an epsilon and a RoPE base of its own", { config: { epsilon: 0.05, ropeBase: 500 } }],
  ["heads wider than the model", { config: { headSize: 48, kvHeads: 1 } }],
  ["two experts of eight", { config: EIGHT_EXPERTS }],
  [
    "three experts of four, whose gates and ups differ in type",
    { config: { experts: { count: 4, used: 3 } }, formatOf: (name) => (/ffn_gate/.test(name) ? "F16" : "F32") },
  ],
  ["a gate and an up of different types", { formatOf: (name) => (/ffn_gate|attn_k/.test(name) ? "F16" : "F32") }],
  [
    "Llama 3's RoPE divisors",
    { edit: (_, tensors) => tensors.set("rope_freqs.weight", vector([1, 2, 8, 8, 8, 8, 8, 8])) },
  ],
])("a model with %s predicts what llama.cpp does", async (_, model) => {
  const file = await open(model);
  const step = { ...PREFILL, predictions: 32 };
  const cpu = await CpuDevice.load(file.path, OPTIONS);
  const expected = await nextTokens(cpu, step).finally(() => cpu.dispose());
  await using loaded = await loadOnGpu(file, OPTIONS);
  const disputed = (await nextTokens(loaded.device, step)).filter((token, i) => token !== expected[i]);
  expect(disputed.length).toBeLessThanOrEqual(1);
});

describe("failures have a clear message:", () => {
  test.each([0, 1])("a device lost during a step of %i predictions", async (predictions) => {
    await using loaded = await loadOnGpu(await open(), OPTIONS);
    await loaded.device.run(PREFILL);
    expect(loaded.device.failure).toBeUndefined();

    const running = loaded.device.run({ ...PREFILL, predictions });
    loaded.gpu.device.destroy();
    const lost = /^The GPU device was lost: .*\w\. The next request reloads the model\.$/;
    await expect(running).rejects.toThrow(lost);
    await expect(loaded.device.run(DECODE)).rejects.toThrow(lost);
    expect(loaded.device.failure?.message).toMatch(lost);
  });

  test("an error from WebGPU, after which results cannot be trusted", async () => {
    await using loaded = await loadOnGpu(await open(), OPTIONS);
    loaded.device.logits.destroy();
    await expect(loaded.device.run(PREFILL)).rejects.toThrow(/^The GPU reported an error: .*destroyed.*model\.$/);
    expect(loaded.device.failure).toBeDefined();
  });

  test("weights that are not numbers, on either device", async ({ onTestFinished }) => {
    const file = await open({
      edit: (_, tensors) => tensors.set("blk.0.attn_norm.weight", vector(Array(64).fill(NaN))),
    });
    await using loaded = await loadOnGpu(file, OPTIONS);
    await expect(loaded.device.run(PREFILL)).rejects.toThrow("gives results that are not numbers");
    const cpu = await CpuDevice.load(file.path, OPTIONS);
    onTestFinished(() => cpu.dispose());
    await expect(cpu.run(PREFILL)).rejects.toThrow("gives results that are not numbers");
  });

  test("a file that shrinks while it loads", async () => {
    const file = await open();
    await truncate(file.path, file.bytes - 1000);
    await expect(loadOnGpu(file, OPTIONS)).rejects.toThrow("is cut short. Download it again.");
  });
});
