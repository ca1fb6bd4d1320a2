import { createHash } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CpuDevice } from "../../engine/cpu/cpu-device.ts";
import type { Device } from "../../engine/device.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { largestDifference, loadOnGpu, nextTokens } from "./devices.ts";

interface Case {
  prompt: number[];
  /** From transformers, on the model's first weights and on the GGUF's. */
  logits: { ids: number[]; original: number[]; dequantized: number[] };
  /** From llama.cpp, with each token's lead over the runner-up. */
  greedy: { ids: number[]; margins: number[] };
}

interface Golden {
  tensorsSha256: string;
  cases: Case[];
}

const OPTIONS = { context: 256, sequences: 1 };
/** The KV cache is f16, and the reference's f32. Quantization alone moves logits by 0.1 to 1.2. */
const LOGIT_TOLERANCE = 0.03;
/** llama.cpp rounds activations to 8 bits, which can reverse a lead smaller than this. */
const NEAR_TIE = 0.15;
const MAX_REVERSED_TIES = 2;
/** Tokens after these are checked in one batch, which costs the software adapter far less. */
const SINGLE_STEPS = 6;

/** Declares the tests that hold one GGUF file to its golden file, on both devices. */
export function testAgainstGolden(path: string, golden: Golden, variants = ["subgroups"]): void {
  test("the file has the tensors that the golden file was made from", async () => {
    expect(await tensorsSha256(path)).toBe(golden.tensorsSha256);
  });

  describe.each(variants)("on WebGPU with the %s kernels", (variant) => {
    let loaded: Awaited<ReturnType<typeof loadOnGpu>>;
    beforeAll(async () => {
      loaded = await loadOnGpu(await ModelFile.open(path), OPTIONS, { portable: variant === "portable" });
    });
    afterAll(() => loaded.device.dispose());

    for (const sample of golden.cases) {
      const { prompt, logits } = sample;
      test(`logits and greedy tokens agree after ${prompt.length} tokens`, async () => {
        // The whole prompt, then its last token again, so that prefill and decoding both meet the reference.
        for (const position of [0, prompt.length - 1]) {
          await loaded.device.run({ sequence: 0, position, tokens: prompt.slice(position), predictions: 1 });
          const all = await loaded.logits();
          const ours = logits.ids.map((id) => all[id]!);
          const quantizationError = largestDifference(logits.dequantized, logits.original);
          expect(largestDifference(ours, logits.dequantized)).toBeLessThan(LOGIT_TOLERANCE);
          expect(largestDifference(ours, logits.original)).toBeLessThan(1.1 * quantizationError);
        }
        await expectGreedy(loaded.device, sample, prompt.length - 1);
      });
    }
  });

  test("on the CPU, greedy tokens agree", async ({ onTestFinished }) => {
    const device = await CpuDevice.load(path, OPTIONS);
    onTestFinished(() => device.dispose());
    for (const sample of golden.cases) await expectGreedy(device, sample, 0);
  });
}

/** Feeds the reference's tokens rather than the device's own, so that one near-tie does not derail the rest. */
async function expectGreedy(device: Device, { prompt, greedy }: Case, cached: number): Promise<void> {
  const all = [...prompt, ...greedy.ids.slice(0, -1)];
  const chosen: number[] = [];
  for (let position = cached; position < all.length;) {
    const predictions = chosen.length < SINGLE_STEPS ? 1 : greedy.ids.length - chosen.length;
    const tokens = all.slice(position, prompt.length + chosen.length + predictions - 1);
    chosen.push(...(await nextTokens(device, { sequence: 0, position, tokens, predictions })));
    position += tokens.length;
  }
  const disputed = greedy.margins.filter((_, step) => chosen[step] !== greedy.ids[step]);
  expect(disputed.filter((margin) => margin >= NEAR_TIE)).toEqual([]);
  expect(disputed.length).toBeLessThanOrEqual(MAX_REVERSED_TIES);
}

export async function tensorsSha256(path: string): Promise<string> {
  const [{ tensors }, file] = await Promise.all([readGguf(path), ModelFile.open(path)]);
  const hash = createHash("sha256");
  for (const name of [...tensors.keys()].sort()) hash.update(await file.tensor(name).read(0, file.tensor(name).rows));
  return hash.digest("hex");
}
