import { basename } from "node:path";
import type { RowSource } from "../../../kernels/matrix.ts";
import { readRange, rowsInFile } from "../file-range.ts";
import { isFloatFormat, readFloats } from "../floats.ts";
import { tensorBytes } from "../gguf-writer.ts";
import type { TensorShape } from "../tensor-layout.ts";
import type { Layout } from "./checkpoint-files.ts";
import type { StoredTensor } from "./safetensors.ts";

/** The value of each byte in e4m3fn: a sign, four bits of exponent and three of fraction, with no infinities. */
const FP8 = Float32Array.from({ length: 256 }, (_, byte) => {
  const [exponent, fraction] = [(byte >> 3) & 15, (byte & 7) / 8];
  const magnitude = exponent === 0 ? fraction * 2 ** -6 : (1 + fraction) * 2 ** (exponent - 7);
  return (byte & 127) === 127 ? NaN : byte < 128 ? magnitude : -magnitude;
});

/** A checkpoint's tensor as rows of floats, once it is seen to have the shape that the config implies. */
export function storedRows(
  stored: StoredTensor,
  scale: StoredTensor | undefined,
  { rows, columns, shape = [columns, rows] }: TensorShape,
  layout: Layout,
): RowSource {
  // The small tensors that GGUF gives a second dimension are matched by their size alone.
  const size = stored.shape.reduce((a, b) => a * b, 1);
  if (rows === 1 ? size !== columns : stored.shape.join() !== [rows, columns].join()) {
    const [actual, expected] = [stored.shape.join("x"), shape.toReversed().join("x")];
    throw new Error(`${where(stored)} is ${actual}, and ${layout.config} implies ${expected}. Download it again`);
  }
  if (!scale) return floatRows(stored, rows, columns);

  if (stored.type !== "F8_E4M3" || scale.shape.some((length) => length !== 1)) {
    throw new Error(`${where(stored)} is quantized already. Choose the original model, or a GGUF file of it`);
  }
  requireBytes(stored, size);
  const factor = floatRows(scale, 1, 1);
  return computedRows({ rows, columns }, async (firstRow, count) => {
    // Despite the name `weight_scale_inv`, it multiplies.
    const [multiplier] = await readFloats(factor);
    const table = FP8.map((value) => value * multiplier!);
    const bytes = await readRange(stored.path, stored.offset + firstRow * columns, count * columns);
    const values = new Float32Array(bytes.length);
    for (let i = 0; i < bytes.length; i++) values[i] = table[bytes[i]!]!;
    return values;
  });
}

export function computedRows(
  { rows, columns }: TensorShape,
  compute: (firstRow: number, rows: number) => Promise<Float32Array>,
): RowSource {
  return { format: "F32", rows, columns, read: async (...range) => new Uint8Array((await compute(...range)).buffer) };
}

function floatRows(stored: StoredTensor, rows: number, columns: number): RowSource {
  const { path, type, offset } = stored;
  if (!isFloatFormat(type)) {
    const known = "F32, F16, BF16 or F8_E4M3 with a scale";
    throw new Error(`${where(stored)} is ${type}, not ${known}. Choose the original model, or a GGUF file of it`);
  }
  const source = rowsInFile(path, offset, type, rows, columns);
  requireBytes(stored, tensorBytes(source));
  return source;
}

function requireBytes(stored: StoredTensor, bytes: number): void {
  if (stored.bytes === bytes) return;
  throw new Error(`${where(stored)} takes ${stored.bytes} bytes, which its shape rules out. Download it again`);
}

function where({ name, path }: StoredTensor): string {
  return `${name} in ${basename(path)}`;
}
