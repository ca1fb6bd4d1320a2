import { Batch } from "../../../kernels/batch.ts";
import { Router } from "../../../kernels/experts/router.ts";
import type { FormatName } from "../../../kernels/formats/formats.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { storeTo } from "../../../kernels/linear/epilogue.ts";
import { linear } from "../../../kernels/linear/linear.ts";
import type { Random } from "../../seeded/random.ts";
import { cramped, dot, expectOutput, inRows, sample, uploaded, type Check } from "./check.ts";

/** With two picks of eight, these reach each linear kernel. The last is more than the router has lanes. */
const TOKEN_COUNTS = [1, 2, 7, 13, 50, 140];
const MAX_TOKENS = 140;
/** No multiple of a tile, so that tiles and parts straddle experts. */
const ROWS = 76;
const COLUMNS = 96;

interface Mixture {
  /** One for each expert. */
  formats: FormatName[];
  picks: number;
  inputRows: "tokens" | "picks";
}

async function checkMixture(gpu: Gpu, random: Random, { formats, picks, inputRows }: Mixture): Promise<void> {
  const experts = formats.map((format) => sample(random, format, ROWS, COLUMNS));
  const input = random.floats(MAX_TOKENS * picks * COLUMNS);
  const before = random.floats((MAX_TOKENS + 1) * ROWS);
  const output = gpu.upload("output", before);
  const batch = new Batch(gpu, MAX_TOKENS);
  const results = batch.activations("results", picks * ROWS);
  const router = new Router(gpu, batch, experts.length, picks);
  const layer = {
    matrix: await uploaded(gpu, ...experts.map(({ source }) => source)),
    input: gpu.upload("input", input),
    epilogue: storeTo(results),
    routing: router.routing(inputRows),
  };
  const ops = await Promise.all([router.route(), linear(gpu, batch, layer), router.mix(results, output, ROWS)]);

  const [inputs, untouched] = [inRows(input, COLUMNS), inRows(before, ROWS)];
  const reference = (logits: number[], token: number): number[] => {
    const best = [...logits.keys()].sort((a, b) => logits[b]! - logits[a]!).slice(0, picks);
    const total = best.reduce((sum, expert) => sum + Math.exp(logits[expert]!), 0);
    return best.reduce((sums, expert, rank) => {
      const x = inputs[inputRows === "tokens" ? token : token * picks + rank]!;
      return sums.map((sum, row) => sum + (Math.exp(logits[expert]!) / total) * dot(experts[expert]!.rows[row]!, x));
    }, untouched[token]!);
  };
  // Tokens spread over the experts; then all of them on the last expert, and none on the first.
  for (const bias of [0, 4]) {
    const logits = random.floats(MAX_TOKENS * experts.length).map((logit, at) => {
      const expert = at % experts.length;
      return logit + (expert === 0 ? -bias : expert === experts.length - 1 ? bias : 0);
    });
    gpu.write(router.logits, logits);
    const expected = inRows(logits, experts.length).map(reference);
    for (const tokens of TOKEN_COUNTS) {
      gpu.write(output, before);
      batch.set({ tokens });
      const dispatches = ops.flatMap((op) => op());
      await expectOutput(gpu, dispatches, output, [...expected.slice(0, tokens), ...untouched.slice(tokens)].flat());
    }
  }
}

export const expertChecks: Check[] = [
  {
    name: "two experts of eight",
    run: (gpu, random) =>
      checkMixture(gpu, random, { formats: Array<FormatName>(8).fill("Q4_0"), picks: 2, inputRows: "tokens" }),
  },
  {
    name: "three experts of five, in mixed formats, split at the binding limit",
    run: (gpu, random) =>
      checkMixture(cramped(gpu), random, {
        formats: ["Q8_0", "Q8_0", "Q8_0", "Q4_0", "Q4_0"],
        picks: 3,
        inputRows: "picks",
      }),
  },
];
