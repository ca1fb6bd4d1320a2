import { expect, test } from "vitest";
import { Random } from "../../bench/seeded/random.ts";
import { rowsInMemory } from "../../bench/seeded/weights.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { loadOnGpu } from "../support/devices.ts";
import { randomPrompt, writeTinyModel, type TinyModel } from "../support/tiny-model.ts";

const [COUNT, WIDTH] = [8, 64];
const OPTIONS = { context: 128, sequences: 1 };

async function load(edit?: TinyModel["edit"]) {
  const config = { layers: 1, experts: { count: COUNT, used: 2 } };
  return loadOnGpu(await ModelFile.open(await writeTinyModel({ config, edit })), OPTIONS);
}

/** The router's rows become multiples of one another, so it picks only the first two experts or the last two. */
function withNaNIn(damaged: number[]): TinyModel["edit"] {
  return (_, tensors) => {
    const direction = new Random(1).floats(WIDTH, 0.1);
    const rows = Float32Array.from(
      { length: COUNT * WIDTH },
      (_, at) => direction[at % WIDTH] * Math.floor(at / WIDTH),
    );
    tensors.set("blk.0.ffn_gate_inp.weight", rowsInMemory("F32", COUNT, WIDTH, new Uint8Array(rows.buffer)));
    for (const name of ["gate", "up", "down"].map((part) => `blk.0.ffn_${part}_exps.weight`)) {
      const stack = tensors.get(name);
      const size = (stack.rows * stack.columns) / COUNT;
      const values = new Random(size).floats(COUNT * size, 0.2);
      for (const expert of damaged) values.fill(NaN, expert * size, (expert + 1) * size);
      tensors.set(name, { ...stack, ...rowsInMemory("F32", stack.rows, stack.columns, new Uint8Array(values.buffer)) });
    }
  };
}

test("the weights of experts that no token picks take no part", async () => {
  const prefill = { sequence: 0, position: 0, tokens: randomPrompt(1, 100), predictions: 32 };
  await using unpicked = await load(withNaNIn([2, 3, 4, 5]));
  expect(await unpicked.device.run(prefill)).toHaveLength(32);
  expect(await unpicked.device.run({ ...prefill, position: 100, tokens: [300], predictions: 1 })).toHaveLength(1);
  await using picked = await load(withNaNIn([6]));
  await expect(picked.device.run(prefill)).rejects.toThrow("gives results that are not numbers");
});

test("one token launches workgroups for two experts, and a prefill takes no more dispatches than it", async () => {
  await using loaded = await load();
  const step = (length: number) => ({ sequence: 0, position: 0, tokens: randomPrompt(1, length), predictions: 0 });
  // Only a run reserves the cache's pages.
  await loaded.device.run(step(100));
  const dispatches = (length: number) =>
    loaded.device
      .prepare(step(length))
      .filter(({ kernel }) => /^(gate-up|down)/.test(kernel.name))
      .map(({ kernel, grid }) => [kernel.name, grid[2]]);
  expect(dispatches(1)).toEqual([
    ["gate-up matvec F32", 2],
    ["down matvec F32", 2],
  ]);
  expect(dispatches(100)).toEqual([
    ["gate-up matmul F32", COUNT],
    ["down matmul F32", COUNT],
  ]);
});
