import { Attention, type AttentionShape } from "../../../kernels/attention/attention.ts";
import { Batch } from "../../../kernels/batch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { linear } from "../../../kernels/linear/linear.ts";
import type { Random } from "../../seeded/random.ts";
import { dot, expectOutput, inRows, sample, uploaded, type Check } from "./check.ts";

const WIDTH = 32;
const CACHE_START = 45;
/** Steps as [position, tokens]: prefill, decode, small batches, and at the end a cut back over stale keys. */
const STEPS = [
  [0, 1],
  [1, 2],
  [3, 67],
  [70, 1],
  [71, 150],
  [221, 7],
  [228, 30],
  [258, 1],
  [100, 5],
  [105, 1],
] as const;
/** The cache holds f16. */
const TOLERANCE = 3e-3;

interface Projected {
  queries: number[][];
  keys: number[][];
  values: number[][];
}

function splitHeads(
  { heads, kvHeads, headSize, frequencies }: AttentionShape,
  qkv: number[],
  position: number,
): Projected {
  const all = inRows(Float32Array.from(qkv), headSize);
  const rotate = (head: number[]): number[] =>
    frequencies.flatMap((frequency, pair) => {
      const [x, y, angle] = [head[2 * pair]!, head[2 * pair + 1]!, position * frequency];
      return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
    });
  return {
    queries: all.slice(0, heads).map(rotate),
    keys: all.slice(heads, heads + kvHeads).map(rotate),
    values: all.slice(heads + kvHeads),
  };
}

/** The output of all the heads for the last token of `history`. */
function attend({ heads, kvHeads, headSize }: AttentionShape, history: Projected[]): number[] {
  return history.at(-1)!.queries.flatMap((query, head) => {
    const kvHead = Math.floor(head / (heads / kvHeads));
    const weights = history.map(({ keys }) => Math.exp(dot(query, keys[kvHead]!) / Math.sqrt(headSize)));
    const total = weights.reduce((a, b) => a + b);
    return query.map(
      (_, i) => history.reduce((sum, { values }, t) => sum + weights[t]! * values[kvHead]![i]!, 0) / total,
    );
  });
}

async function checkAttention(gpu: Gpu, random: Random, shape: AttentionShape): Promise<void> {
  const { source, rows } = sample(random, "F32", (shape.heads + 2 * shape.kvHeads) * shape.headSize, WIDTH);
  const bias = random.floats(rows.length, 0.5);
  const batch = new Batch(gpu, 150);
  const input = batch.activations("input", WIDTH);
  const attention = new Attention(gpu, batch, shape);
  const cache = attention.createCache(CACHE_START + 259);
  const epilogue = attention.ropeAndCache(cache, gpu.upload("bias", bias));
  const project = await linear(gpu, batch, { matrix: await uploaded(gpu, source), input, epilogue });
  const op = await attention.over(cache);

  const history: Projected[] = [];
  for (const [position, tokens] of STEPS) {
    const x = random.floats(tokens * WIDTH, 2);
    history.length = position;
    const expected = inRows(x, WIDTH).flatMap((token) => {
      history.push(
        splitHeads(
          shape,
          rows.map((w, i) => dot(w, token) + bias[i]!),
          history.length,
        ),
      );
      return attend(shape, history);
    });
    gpu.write(input, x);
    batch.set({ tokens, position, cacheStart: CACHE_START });
    attention.prepare();
    await expectOutput(gpu, [...project(), ...op()], attention.output, expected, TOLERANCE);
  }
}

const SHAPES = [
  { heads: 9, kvHeads: 3, headSize: 64 },
  { heads: 7, kvHeads: 1, headSize: 128 },
  { heads: 12, kvHeads: 1, headSize: 80 },
  { heads: 2, kvHeads: 2, headSize: 256 },
  { heads: 40, kvHeads: 2, headSize: 16 },
];

export const attentionChecks: Check[] = SHAPES.map((shape) => ({
  name: `attention, ${shape.heads} heads of ${shape.headSize} on ${shape.kvHeads}`,
  run(gpu: Gpu, random: Random): Promise<void> {
    const frequencies = Array.from({ length: shape.headSize / 2 }, (_, i) => 10_000 ** ((-2 * i) / shape.headSize));
    return checkAttention(gpu, random, { ...shape, frequencies });
  },
}));
