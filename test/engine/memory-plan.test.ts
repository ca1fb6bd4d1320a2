import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planMemory } from "../../engine/service/memory-plan.ts";

const GIB = 2 ** 30;
const ATTENTION = { architecture: "llama", kvHeads: 8, headSize: 128 };
/** 160 KiB a token in f16. */
const DEVSTRAL = { bytes: 14 * GIB, config: { ...ATTENTION, layers: 40, trainedContext: 262_144 } };
const MISTRAL = { bytes: 4 * GIB, config: { ...ATTENTION, layers: 32, trainedContext: 32_768, window: 4096 } };
const STATE = { heads: 128, layers: 64, inner: 8192, stateSize: 128, groups: 8, convWidth: 4 };
const MAMBA = { bytes: 4 * GIB, config: { architecture: "mamba2", ...STATE, trainedContext: 262_144 } };

const plan = (model, device, gibibytes, more = {}) =>
  planMemory(model, { hardware: { device, memoryBytes: gibibytes * GIB }, ...more });

test.each([
  [
    "gpu",
    80,
    { context: 262_144, cacheType: "f16", sequences: 4, bytes: 14 * GIB + (262_144 + 3 * 4096) * 160 * 1024 },
  ],
  ["gpu", 48, { context: 262_144, cacheType: "q8" }],
  ["gpu", 24, { context: 38_912, cacheType: "q8" }],
  ["gpu", 16, { context: 4096, cacheType: "f16", sequences: 2 }],
  ["gpu", 15, { context: 4096, cacheType: "q8", sequences: 2 }],
  ["cpu", 48, { context: 131_072, cacheType: "f16" }],
  ["cpu", 21.5, { context: 4096, cacheType: "f16", sequences: 3 }],
])("a 24B model on a %s with %f GiB", (device, memory, expected) => {
  expect(plan(DEVSTRAL, device, memory)).toMatchObject(expected);
});

test("the plan says what it chose and why", () => {
  expect(plan(DEVSTRAL, "gpu", 24).summary).toBe(
    "38,912 tokens of context (the most that fits), with 15 GB of weights and up to 4.26 GB of 8-bit cache",
  );
});

test("a context that is asked for is given or refused, and never shortened", () => {
  expect(plan(DEVSTRAL, "gpu", 24, { context: 100_000 })).toMatchObject({ context: 100_000, cacheType: "q8" });
  expect(plan(DEVSTRAL, "cpu", 24, { context: 100_000 })).toMatchObject({ context: 100_000, cacheType: "q8" });
  expect(() => plan(DEVSTRAL, "gpu", 24, { context: 200_000 })).toThrow("needs 32 GB of memory, and the GPU has 25.8");
  expect(() => plan(DEVSTRAL, "gpu", 999, { context: 300_000 })).toThrow("trained on 262144 tokens");
});

test("another model's memory is not planned twice", () => {
  expect(plan(DEVSTRAL, "gpu", 48, { heldBytes: 18 * GIB }).context).toBe(plan(DEVSTRAL, "gpu", 24).context);
  expect(() => plan(DEVSTRAL, "gpu", 24, { heldBytes: 10 * GIB })).toThrow("beside the other models");
});

test("a window caps the context on the CPU, and the memory on the GPU", () => {
  expect(plan(MISTRAL, "cpu", 64)).toMatchObject({ context: 4096, summary: expect.stringContaining("its window") });
  expect(() => plan(MISTRAL, "cpu", 64, { context: 4097 })).toThrow("llama.cpp does not slide its window");
  expect(plan(MISTRAL, "gpu", 64)).toMatchObject({ context: 32_768 });
  expect(plan(MISTRAL, "gpu", 64).bytes).toBe(plan(MISTRAL, "gpu", 64, { context: 12_000 }).bytes);
});

test("a recurrent model takes the same at any context", () => {
  expect(plan(MAMBA, "gpu", 16)).toMatchObject({
    context: 262_144,
    bytes: plan(MAMBA, "gpu", 16, { context: 128 }).bytes,
  });
});

test("a plan stays within the memory, and more memory never gives less context", async () => {
  const memory = fc.double({ min: 16, max: 100, noNaN: true });
  const machines = [fc.constantFrom(DEVSTRAL, MISTRAL, MAMBA), fc.constantFrom("gpu", "cpu"), memory, memory] as const;
  const property = fc.property(...machines, (model, device, a, b) => {
    const [small, large] = [plan(model, device, Math.min(a, b)), plan(model, device, Math.max(a, b))];
    expect(small.bytes).toBeLessThanOrEqual(Math.min(a, b) * GIB);
    expect(large.context).toBeGreaterThanOrEqual(small.context);
  });
  await fc.assert(property, { seed: 1 });
});
