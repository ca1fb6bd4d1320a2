import type { FormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";

export function isFloatFormat(name: string): name is Extract<FormatName, "F32" | "F16" | "BF16"> {
  return name === "F32" || name === "F16" || name === "BF16";
}

/** Rows of an unquantized tensor, widened to f32. */
export async function readFloats(
  source: RowSource,
  firstRow: number = 0,
  rows: number = source.rows,
): Promise<Float32Array> {
  const { buffer, byteOffset } = await source.read(firstRow, rows);
  const count = rows * source.columns;
  if (source.format === "F32") return new Float32Array(buffer, byteOffset, count);
  if (source.format === "F16") return new Float32Array(new Float16Array(buffer, byteOffset, count));

  const upperHalves = new Uint32Array(new Uint16Array(buffer, byteOffset, count));
  for (let i = 0; i < count; i++) upperHalves[i]! <<= 16;
  return new Float32Array(upperHalves.buffer);
}
