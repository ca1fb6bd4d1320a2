import assert from "node:assert/strict";
import { Batch } from "../../../kernels/batch.ts";
import { submit } from "../../../kernels/dispatch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { Sampler, type Prediction, type Sampling } from "../../../kernels/sample/sampler.ts";
import type { Random } from "../../seeded/random.ts";
import type { Check } from "./check.ts";

async function choose(gpu: Gpu, rows: number[][], sampling: Sampling): Promise<Prediction[]> {
  const batch = new Batch(gpu, rows.length);
  const logits = gpu.upload("logits", Float32Array.from(rows.flat()));
  const sampler = await Sampler.create(gpu, batch, logits, rows[0]!.length);
  batch.set({ tokens: rows.length });
  submit(gpu, [sampler.dispatch(sampling)]);
  return sampler.read();
}

/** Requires the odds of the chosen token and of its runner-up to be those of a plain softmax over `allowed`. */
function expectOdds({ token, probability, runnerUp }: Prediction, row: number[], allowed: number[]): void {
  const total = allowed.reduce((sum, each) => sum + Math.exp(row[each]!), 0);
  const expectClose = (actual: number, of: number): void => {
    const expected = Math.exp(row[of]!) / total;
    assert(Math.abs(actual - expected) <= 1e-4 * expected, `token ${of} has probability ${actual}, not ${expected}`);
  };
  expectClose(probability, token);
  const others = allowed.filter((each) => each !== token);
  assert.equal(runnerUp?.token, likeliest(row, others));
  if (runnerUp) expectClose(runnerUp.probability, runnerUp.token);
}

function likeliest(row: number[], tokens: number[]): number | undefined {
  return tokens.toSorted((a, b) => row[b]! - row[a]! || a - b)[0];
}

export const samplerChecks: Check[] = [
  {
    name: "greedy choice and its odds, with ties and a mask for each row",
    async run(gpu: Gpu, random: Random): Promise<void> {
      const rows = Array.from({ length: 6 }, () => [...random.floats(1001, 30, -40)].map(Math.round));
      // The last token, and a runner-up in the same lane.
      [rows[0]![1000], rows[0]![1000 - 256]] = [0, -1];
      const all = [...rows[0]!.keys()];
      for (const masks of [[], [[3, 31, 32, 500, 999], [1000], all.slice(300, 900)]]) {
        const chosen = await choose(gpu, rows, { masks: masks.map((mask) => Uint32Array.from(mask)) });
        rows.forEach((row, i) => {
          assert.equal(chosen[i]!.token, likeliest(row, masks[i] ?? all));
          expectOdds(chosen[i]!, row, masks[i] ?? all);
        });
      }
    },
  },
  {
    name: "draws follow the softmax",
    async run(gpu: Gpu): Promise<void> {
      const [draws, temperature, odds] = [2000, 0.7, [0.5, 0.3, 0.15, 0.05]];
      const rows = Array<number[]>(draws).fill(odds.map((p) => temperature * Math.log(p)));
      const chosen = await choose(gpu, rows, { temperature, seed: 1 });
      for (const each of chosen) expectOdds(each, rows[0]!, [...odds.keys()]);
      for (const [token, p] of odds.entries()) {
        const count = chosen.filter((each) => each.token === token).length;
        assert(Math.abs(count - draws * p) < 4 * Math.sqrt(draws * p * (1 - p)), `token ${token} came ${count} times`);
      }
    },
  },
];
