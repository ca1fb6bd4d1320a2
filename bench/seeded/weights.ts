import { blockBytes, FORMATS, storedBytes, type FormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import type { Random } from "./random.ts";

type Quantized = Exclude<FormatName, "F32" | "F16" | "BF16">;

/**
 * For each of a block's f16 factors, the value that spreads random quants over about ±1 around zero.
 * For weights of a real size the K types' factors come out subnormal, as they do in real files.
 */
const FACTORS: Record<Quantized, number[]> = {
  Q8_0: [1 / 128],
  Q4_0: [1 / 8],
  Q4_1: [1 / 8, -7.5 / 8],
  Q5_0: [1 / 16],
  Q5_1: [1 / 16, -15.5 / 16],
  Q2_K: [1 / 20, 1.5 / 20],
  Q3_K: [1 / 80],
  Q4_K: [1 / 400, 7.5 / 400],
  Q5_K: [1 / 800, 15.5 / 800],
  Q6_K: [1 / 2400],
  IQ4_NL: [1 / 128],
  IQ4_XS: [1 / 2400],
};

/** `count` random weights in GGUF's layout, each within about `spread` of zero. */
export function randomWeights(random: Random, format: FormatName, count: number, spread: number): Uint8Array {
  if (format === "F32") return new Uint8Array(random.floats(count, spread).buffer);
  if (format === "F16") return new Uint8Array(new Float16Array(random.floats(count, spread)).buffer);
  if (format === "BF16") {
    return new Uint8Array(
      Uint16Array.from(new Uint32Array(random.floats(count, spread).buffer), (x) => x >>> 16).buffer,
    );
  }

  const bytes = Uint8Array.from({ length: storedBytes(format, count) }, () => random.below(256));
  const view = new DataView(bytes.buffer);
  for (let block = 0; block < bytes.length; block += blockBytes(format)) {
    const scale = spread * (0.5 + random.next()) * (random.next() < 0.5 ? -1 : 1);
    FORMATS[format].factors.forEach((at, i) => view.setFloat16(block + at, FACTORS[format][i]! * scale, true));
  }
  return bytes;
}

/** A matrix whose rows are in memory. If `rows` is more than `bytes` holds, they repeat. */
export function rowsInMemory(format: FormatName, rows: number, columns: number, bytes: Uint8Array): RowSource {
  const rowBytes = storedBytes(format, columns);
  return {
    format,
    rows,
    columns,
    read(firstRow: number, count: number): Promise<Uint8Array> {
      const result = new Uint8Array(count * rowBytes);
      for (let row = 0; row < count; row++) {
        const start = ((firstRow + row) * rowBytes) % bytes.length;
        result.set(bytes.subarray(start, start + rowBytes), row * rowBytes);
      }
      return Promise.resolve(result);
    },
  };
}
