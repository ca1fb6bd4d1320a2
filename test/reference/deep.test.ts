import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { submit } from "../../kernels/dispatch.ts";
import { Readback } from "../../kernels/readback.ts";
import { largestDifference, loadOnGpu } from "../support/devices.ts";
import { fixture } from "../support/fixtures.ts";

const path = fixture("deep");
const { ids, logits } = JSON.parse(readFileSync(path.replace(/\.gguf$/, "/expected.json"), "utf8"));
const POSITION = 262_144;
/** Transformers takes RoPE's angles in f32, which is off by up to 0.016 radians this far out. */
const TOLERANCE = 0.01;

test("a model gives transformers' logits up to position 262,144, with the whole cache behind it", async () => {
  const file = await ModelFile.open(path);
  await using loaded = await loadOnGpu(file, { context: POSITION + 1, sequences: 1 });
  const { gpu, device } = loaded;
  const first = ids.length - logits.length;

  // With one layer, nothing after the store affects the cache. Running the rest too would take hours here.
  for (let position = 0; position < first; position += device.maxBatch) {
    const tokens = ids.slice(position, Math.min(position + device.maxBatch, first));
    const step = { sequence: 0, position, tokens, predictions: 0 };
    await device.memory.reserve(step);
    submit(
      gpu,
      device.prepare(step).filter(({ kernel }) => /^(embed|qkv|attention store)/.test(kernel.name)),
    );
    await gpu.device.queue.onSubmittedWorkDone();
  }

  const readback = new Readback(gpu, device.logits);
  const error = async (position, end) => {
    await device.run({ sequence: 0, position, tokens: ids.slice(position, end), predictions: end - position });
    const expected = logits.slice(position - first, end - first).flat();
    return largestDifference(new Float32Array(await readback.read(expected.length * 4)), expected);
  };
  const errors = [await error(first, POSITION), await error(POSITION, POSITION + 1)];
  console.log(`Largest error in prefill and in decode: ${errors.join(", ")}`);
  expect(Math.max(...errors)).toBeLessThan(TOLERANCE);

  // The first eighth of the text is replaced by its second eighth, to show that the start is heard at the end.
  const { memory } = device.memory.attention;
  for (let page = 0; page < 512; page++) memory.copy(512 + page, page);
  expect(await error(POSITION, POSITION + 1)).toBeGreaterThan(5 * TOLERANCE);
});
