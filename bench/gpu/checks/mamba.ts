import { Batch } from "../../../kernels/batch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { JOURNAL, Mixer, slotBytes, type MixerShape, type MixerWeights } from "../../../kernels/mamba/mixer.ts";
import type { Random } from "../../seeded/random.ts";
import { dot, expectOutput, inRows, silu, type Check } from "./check.ts";

type Parameters = Record<keyof MixerWeights, Float32Array>;

/** Each step starts at `position` in the slot that the last one wrote, and leaves `journalled` tokens open. */
const STEPS = [
  { position: 0, tokens: 2, journalled: 1, destination: 1 },
  { position: 2, tokens: 70, journalled: JOURNAL, destination: 1 },
  { position: 72, tokens: 1, journalled: JOURNAL, destination: 0 },
  { position: 40, tokens: 9, journalled: 24, destination: 2 },
  { position: 25, tokens: 1, journalled: 1, destination: 2 },
  { position: 26, tokens: 1, journalled: 1, destination: 2 },
  { position: 0, tokens: 5, journalled: 5, destination: 2 },
];
const MAX_TOKENS = 70;

/** The output for each of a sequence's projections, from an empty state. */
function reference(shape: MixerShape, { taps, bias, dt_bias, a, d, gains }: Parameters, all: number[][]): number[][] {
  const { inner, heads, groups, stateSize, convWidth, epsilon } = shape;
  const states = Array.from({ length: inner }, () => Array<number>(stateSize).fill(0));
  return all.map((projection, token) => {
    const convolved = Array.from(bias, (sum, channel) => {
      const window = Array.from({ length: convWidth }, (_, tap) => all[token + 1 - convWidth + tap]?.[inner + channel]);
      return silu(window.reduce<number>((sum, x = 0, tap) => sum + x * taps[channel * convWidth + tap]!, sum));
    });
    const run = (index: number): number[] => convolved.slice(inner + index * stateSize).slice(0, stateSize);
    const gated = states.map((state, row) => {
      const [head, group] = [Math.floor((row * heads) / inner), Math.floor((row * groups) / inner)];
      const dt = Math.log1p(Math.exp(projection.at(head - heads)! + dt_bias[head]!));
      run(group).forEach((b, n) => (state[n] = state[n]! * Math.exp(dt * a[head]!) + dt * convolved[row]! * b));
      return (dot(state, run(groups + group)) + d[head]! * convolved[row]!) * silu(projection[row]!);
    });
    return inRows(Float32Array.from(gated), inner / groups)
      .flatMap((group) => group.map((y) => y / Math.sqrt(dot(group, group) / group.length + epsilon)))
      .map((y, row) => y * gains[row]!);
  });
}

async function checkMixer(gpu: Gpu, random: Random, shape: MixerShape): Promise<void> {
  const { inner, heads, groups, stateSize, convWidth } = shape;
  const channels = inner + 2 * groups * stateSize;
  const width = inner + channels + heads;
  const parameters: Parameters = {
    taps: random.floats(channels * convWidth),
    bias: random.floats(channels),
    // From heads that forget within a token to heads that hardly do.
    dt_bias: Float32Array.from({ length: heads }, (_, head) => 1 - (7 * head) / heads),
    a: random.floats(heads, 0.9, -1),
    d: random.floats(heads),
    gains: random.floats(inner, 0.5, 1),
  };
  const weights = Object.entries(parameters).map(([name, values]) => [name, gpu.upload(name, values)]);
  const batch = new Batch(gpu, MAX_TOKENS);
  const mixer = new Mixer(gpu, batch, shape);
  const slots = gpu.upload("slots", new Float32Array((3 * slotBytes(shape)) / 4).fill(NaN));
  const op = await mixer.over(slots, Object.fromEntries(weights) as MixerWeights);

  let sequence: number[][] = [];
  let last = { slot: 0, settled: 0 };
  for (const { position, tokens, journalled, destination } of STEPS) {
    const projected = random.floats(tokens * width, 2);
    sequence = [...sequence.slice(0, position), ...inRows(projected, width)];
    const replayed = position && position - last.settled;
    const source = position ? last.slot : undefined;
    gpu.write(mixer.projected, projected);
    batch.set({ tokens });
    mixer.prepare({ source, destination, replayed, settled: replayed + tokens - journalled });
    await expectOutput(gpu, op(), mixer.output, reference(shape, parameters, sequence).slice(position).flat());
    last = { slot: destination, settled: position + tokens - journalled };
  }
}

export const mambaChecks: Check[] = [
  { inner: 96, heads: 6, groups: 2, stateSize: 128, convWidth: 4, epsilon: 0.01 },
  { inner: 80, heads: 5, groups: 1, stateSize: 48, convWidth: 3, epsilon: 1e-5 },
].map((shape) => ({
  name: `Mamba-2 with ${shape.heads} heads, ${shape.heads / shape.groups} to a group, and states of ${shape.stateSize}`,
  run: (gpu, random) => checkMixer(gpu, random, shape),
}));
