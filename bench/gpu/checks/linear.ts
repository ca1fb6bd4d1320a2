import { Batch } from "../../../kernels/batch.ts";
import { embed } from "../../../kernels/embed/embed.ts";
import { FORMAT_NAMES, FORMATS, type FormatName } from "../../../kernels/formats/formats.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { addTo, gateOnto, storeTo, swigluTo, type Epilogue } from "../../../kernels/linear/epilogue.ts";
import { linear } from "../../../kernels/linear/linear.ts";
import type { RowSource } from "../../../kernels/matrix.ts";
import { interleave } from "../../../kernels/row-order.ts";
import type { Random } from "../../seeded/random.ts";
import { cramped, dot, expectOutput, inRows, sample, silu, uploaded, type Check } from "./check.ts";

/** Both ends of each kernel's range, and sizes that fill no tile. */
const TOKEN_COUNTS = [1, 2, 4, 5, 8, 9, 19, 32, 33, 70];
const MAX_TOKENS = 70;
const EPSILON = 0.01;

interface Layer {
  sources: RowSource[];
  epilogue: (output: GPUBuffer) => Epilogue;
  normed?: boolean;
  outputWidth: number;
  /** One token's output, from its input and what the output held before. */
  reference(x: number[], before: number[]): number[];
}

async function checkLayer(gpu: Gpu, random: Random, layer: Layer): Promise<void> {
  const matrix = await uploaded(gpu, ...layer.sources);
  const input = random.floats((MAX_TOKENS + 1) * matrix.columns);
  const gains = random.floats(matrix.columns, 0.5, 1);
  const before = random.floats((MAX_TOKENS + 1) * layer.outputWidth);
  const output = gpu.upload("output", before);
  const batch = new Batch(gpu, MAX_TOKENS);
  const op = await linear(gpu, batch, {
    matrix,
    input: gpu.upload("input", input),
    norm: layer.normed ? { gains: gpu.upload("gains", gains), epsilon: EPSILON } : undefined,
    epilogue: layer.epilogue(output),
  });

  const rmsNorm = (x: number[]): number[] => {
    const rms = Math.sqrt(dot(x, x) / x.length + EPSILON);
    return x.map((value, i) => (value / rms) * gains[i]!);
  };
  const untouched = inRows(before, layer.outputWidth);
  const results = inRows(input, matrix.columns)
    .slice(1)
    .map((x, token) => layer.reference(layer.normed ? rmsNorm(x) : x, untouched[token]!));
  for (const tokens of TOKEN_COUNTS) {
    gpu.write(output, before);
    batch.set({ tokens, inputStart: 1 });
    await expectOutput(gpu, op(), output, [...results.slice(0, tokens), ...untouched.slice(tokens)].flat());
  }
}

function plainProduct(random: Random, shapes: [FormatName, number][], columns: number, normed: boolean): Layer {
  const samples = shapes.map(([format, rows]) => sample(random, format, rows, columns));
  const rows = samples.flatMap((each) => each.rows);
  const sources = samples.map((each) => each.source);
  return { sources, normed, epilogue: storeTo, outputWidth: rows.length, reference: (x) => rows.map((w) => dot(w, x)) };
}

/** An odd number of blocks, and more spans than any workgroup takes in one step. */
function awkwardColumns(format: FormatName): number {
  const { weights } = FORMATS[format];
  return weights * (Math.ceil(550 / weights) | 1);
}

export const linearChecks: Check[] = [
  ...FORMAT_NAMES.map((format): Check => ({
    name: `${format} with a norm`,
    run: (gpu, random) => checkLayer(gpu, random, plainProduct(random, [[format, 71]], awkwardColumns(format), true)),
  })),
  ...FORMAT_NAMES.map((format): Check => ({
    name: `${format} embedding, in parts`,
    async run(gpu: Gpu, random: Random): Promise<void> {
      const { source, rows } = sample(random, format, 131, 1280);
      const ids = [0, 130, 63, 64, 128, 7, 7];
      const batch = new Batch(gpu, ids.length);
      const output = batch.activations("output", source.columns);
      const matrix = await uploaded(cramped(gpu), source);
      const op = await embed(gpu, batch, matrix, gpu.upload("ids", Uint32Array.from(ids)), output);
      batch.set({ tokens: ids.length });
      await expectOutput(
        gpu,
        op(),
        output,
        ids.flatMap((id) => rows[id]!),
        1e-6,
      );
    },
  })),
  {
    name: "a single block",
    run: (gpu, random) => checkLayer(gpu, random, plainProduct(random, [["Q4_0", 3]], 32, false)),
  },
  {
    name: "long rows",
    run: (gpu, random) => checkLayer(gpu, random, plainProduct(random, [["Q6_K", 18]], 2304, true)),
  },
  {
    name: "stacked formats, split at the binding limit",
    run(gpu: Gpu, random: Random): Promise<void> {
      const layer = plainProduct(
        random,
        [
          ["Q4_K", 40],
          ["Q4_K", 90],
          ["Q6_K", 10],
        ],
        256,
        false,
      );
      return checkLayer(cramped(gpu), random, layer);
    },
  },
  {
    name: "residual add",
    run(gpu: Gpu, random: Random): Promise<void> {
      const { source, rows } = sample(random, "Q8_0", 78, 96);
      const reference = (x: number[], before: number[]): number[] => rows.map((w, i) => before[i]! + dot(w, x));
      return checkLayer(gpu, random, { sources: [source], epilogue: addTo, outputWidth: 78, reference });
    },
  },
  {
    name: "interleaved gate and up",
    run(gpu: Gpu, random: Random): Promise<void> {
      const [gate, up] = [sample(random, "Q5_0", 37, 160), sample(random, "Q5_0", 37, 160)];
      const reference = (x: number[]): number[] => gate.rows.map((w, i) => silu(dot(w, x)) * dot(up.rows[i]!, x));
      const sources = [interleave(gate.source, up.source)];
      return checkLayer(gpu, random, { sources, normed: true, epilogue: swigluTo, outputWidth: 37, reference });
    },
  },
  {
    name: "a gate on its own",
    run(gpu: Gpu, random: Random): Promise<void> {
      const { source, rows } = sample(random, "F16", 38, 48);
      const reference = (x: number[], up: number[]): number[] => rows.map((w, i) => silu(dot(w, x)) * up[i]!);
      return checkLayer(gpu, random, { sources: [source], epilogue: gateOnto, outputWidth: 38, reference });
    },
  },
];
