import assert from "node:assert/strict";
import { Batch } from "../../../kernels/batch.ts";
import { submit } from "../../../kernels/dispatch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { Sampler, type Sampling } from "../../../kernels/sample/sampler.ts";
import type { Random } from "../../seeded/random.ts";
import type { Check } from "./check.ts";

async function choose(gpu: Gpu, rows: number[][], sampling: Sampling): Promise<number[]> {
  const batch = new Batch(gpu, rows.length);
  const logits = gpu.upload("logits", Float32Array.from(rows.flat()));
  const sampler = await Sampler.create(gpu, batch, logits, rows[0]!.length);
  batch.set({ tokens: rows.length });
  submit(gpu, [sampler.dispatch(sampling)]);
  return sampler.read();
}

export const samplerChecks: Check[] = [
  {
    name: "greedy choice, with ties and a mask",
    async run(gpu: Gpu, random: Random): Promise<void> {
      const rows = Array.from({ length: 5 }, () => [...random.floats(1001, 30, -40)].map(Math.round));
      rows[0]![1000] = 0;
      const best = (tokens: number[]): number[] =>
        rows.map((row) => tokens.reduce((a, b) => (row[b]! > row[a]! ? b : a)));
      assert.deepEqual(await choose(gpu, rows, {}), best([...rows[0]!.keys()]));
      const allowed = [3, 31, 32, 500, 999];
      assert.deepEqual(await choose(gpu, rows, { allowed }), best(allowed));
    },
  },
  {
    name: "draws follow the softmax",
    async run(gpu: Gpu): Promise<void> {
      const [draws, temperature, odds] = [2000, 0.7, [0.5, 0.3, 0.15, 0.05]];
      const rows = Array<number[]>(draws).fill(odds.map((p) => temperature * Math.log(p)));
      const chosen = await choose(gpu, rows, { temperature, seed: 1 });
      for (const [token, p] of odds.entries()) {
        const count = chosen.filter((each) => each === token).length;
        assert(Math.abs(count - draws * p) < 4 * Math.sqrt(draws * p * (1 - p)), `token ${token} came ${count} times`);
      }
    },
  },
];
