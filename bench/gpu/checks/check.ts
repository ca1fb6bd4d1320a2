import { submit, type Dispatch } from "../../../kernels/dispatch.ts";
import type { FormatName } from "../../../kernels/formats/formats.ts";
import { Gpu } from "../../../kernels/gpu.ts";
import { Matrix, type RowSource } from "../../../kernels/matrix.ts";
import { Readback } from "../../../kernels/readback.ts";
import type { Random } from "../../seeded/random.ts";
import { randomWeights, rowsInMemory } from "../../seeded/weights.ts";
import { dequantize } from "./dequantize.ts";

/** A comparison of kernels with a plain reference. It throws if they differ. */
export interface Check {
  name: string;
  run(gpu: Gpu, random: Random): Promise<void>;
}

/** Random weights, both as the kernels load them and as plain numbers. */
export interface Sample {
  source: RowSource;
  rows: number[][];
}

export function sample(random: Random, format: FormatName, rows: number, columns: number): Sample {
  const bytes = randomWeights(random, format, rows * columns, 2 / Math.sqrt(columns));
  return { source: rowsInMemory(format, rows, columns, bytes), rows: inRows(dequantize(format, bytes), columns) };
}

export async function uploaded(gpu: Gpu, ...sources: RowSource[]): Promise<Matrix> {
  const matrix = new Matrix(gpu, "check", sources);
  await matrix.upload();
  return matrix;
}

/** The same device, with a binding limit so low that a small matrix must be split. */
export function cramped(gpu: Gpu): Gpu {
  return new Gpu(gpu.device, gpu.abilities, 16_384);
}

export function inRows(values: Float32Array, width: number): number[][] {
  return Array.from({ length: values.length / width }, (_, row) => [
    ...values.subarray(row * width, (row + 1) * width),
  ]);
}

export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, i) => sum + value * b[i]!, 0);
}

export function silu(x: number): number {
  return x / (1 + Math.exp(-x));
}

/** Runs `dispatches`, and requires `output` to start with `expected`, within `tolerance` of its largest value. */
export async function expectOutput(
  gpu: Gpu,
  dispatches: Dispatch[],
  output: GPUBuffer,
  expected: number[],
  tolerance: number = 2e-5,
): Promise<void> {
  submit(gpu, dispatches);
  const actual = new Float32Array(await new Readback(gpu, output).read(expected.length * 4));
  const limit = tolerance * expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const wrong = expected.findIndex((value, i) => !(Math.abs(value - actual[i]!) <= limit));
  if (wrong >= 0) {
    const kernels = [...new Set(dispatches.map(({ kernel }) => kernel.name))].join(", ");
    throw new Error(`${kernels}: value ${wrong} of ${expected.length} is ${actual[wrong]}, not ${expected[wrong]}`);
  }
}
