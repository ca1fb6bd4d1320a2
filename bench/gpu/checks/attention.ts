import { Attention, type AttentionShape } from "../../../kernels/attention/attention.ts";
import { PAGE, pageBytes } from "../../../kernels/attention/cache-layout.ts";
import { Batch } from "../../../kernels/batch.ts";
import { Gpu } from "../../../kernels/gpu.ts";
import { linear } from "../../../kernels/linear/linear.ts";
import type { Random } from "../../seeded/random.ts";
import { dot, expectOutput, inRows, sample, uploaded, type Check } from "./check.ts";

const WIDTH = 32;
/** Out of order and in three slabs, as other sequences may leave them. */
const PAGES = [4, 0, 5, 1, 8];
const SLAB_PAGES = 3;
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
const TOLERANCES = { f16: 3e-3, q8: 5e-2 };

interface Projected {
  queries: number[][];
  keys: number[][];
  values: number[][];
}

function splitHeads({ heads, kvHeads, headSize, rotary }: AttentionShape, qkv: number[], position: number): Projected {
  const all = inRows(Float32Array.from(qkv), headSize);
  const rotate = (head: number[], gain: number): number[] =>
    rotary.frequencies.flatMap((frequency, pair) => {
      const [x, y, angle] = [gain * head[2 * pair]!, gain * head[2 * pair + 1]!, position * frequency];
      return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
    });
  return {
    queries: all.slice(0, heads).map((head) => rotate(head, rotary.gain * rotary.queryScale(position))),
    keys: all.slice(heads, heads + kvHeads).map((head) => rotate(head, rotary.gain)),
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
  const narrow = new Gpu(gpu.device, gpu.abilities, SLAB_PAGES * pageBytes(shape).values);
  const attention = new Attention(narrow, batch, shape);
  await attention.memory.growTo(Math.max(...PAGES) + 1);
  const epilogue = attention.rope(gpu.upload("bias", bias));
  const project = await linear(gpu, batch, { matrix: await uploaded(gpu, source), input, epilogue });
  const op = attention.over(0);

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
      return attend(shape, history.slice(-(shape.window ?? Infinity)));
    });
    gpu.write(input, x);
    batch.set({ tokens, position });
    const pages = PAGES.map((page, index) => ({ page, position: index * PAGE }));
    attention.prepare(pages.filter((page) => page.position < position + tokens));
    await expectOutput(gpu, [...project(), ...op()], attention.output, expected, TOLERANCES[shape.cacheType]);
  }
}

const SHAPES: Omit<AttentionShape, "layers" | "rotary">[] = [
  { heads: 9, kvHeads: 3, headSize: 64, cacheType: "f16" },
  { heads: 7, kvHeads: 1, headSize: 128, cacheType: "f16", window: 75 },
  { heads: 12, kvHeads: 1, headSize: 80, cacheType: "f16" },
  { heads: 2, kvHeads: 2, headSize: 256, cacheType: "f16" },
  { heads: 40, kvHeads: 2, headSize: 16, cacheType: "f16", window: 1 },
  { heads: 8, kvHeads: 2, headSize: 128, cacheType: "q8" },
  { heads: 3, kvHeads: 1, headSize: 48, cacheType: "q8", window: 100 },
];

export const attentionChecks: Check[] = SHAPES.map((shape) => ({
  name: `attention, ${shape.heads} heads of ${shape.headSize} on ${shape.kvHeads} in ${shape.cacheType}`,
  run(gpu: Gpu, random: Random): Promise<void> {
    const frequencies = Array.from({ length: shape.headSize / 2 }, (_, i) => 10_000 ** ((-2 * i) / shape.headSize));
    const rotary = { frequencies, gain: 0.9, queryScale: (position: number) => 1 + position / 1000 };
    return checkAttention(gpu, random, { ...shape, layers: 1, rotary });
  },
}));
