import { blockBytes, storedBytes, type FormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import type { Random } from "./random.ts";

type Quantized = Exclude<FormatName, "F32" | "F16" | "BF16">;

/**
 * The offset of each f16 factor in a block, and the value that spreads random quants over about ±1 around zero.
 * For weights of a real size the K types' factors come out subnormal, as they do in real files.
 */
const FACTORS: Record<Quantized, [offset: number, value: number][]> = {
  Q8_0: [[0, 1 / 128]],
  Q4_0: [[0, 1 / 8]],
  Q5_0: [[0, 1 / 16]],
  Q4_1: scaleAndOffset(0, 1 / 8, -7.5),
  Q5_1: scaleAndOffset(0, 1 / 16, -15.5),
  Q2_K: scaleAndOffset(80, 1 / 20, 1.5),
  Q3_K: [[108, 1 / 80]],
  Q4_K: scaleAndOffset(0, 1 / 400, 7.5),
  Q5_K: scaleAndOffset(0, 1 / 800, 15.5),
  Q6_K: [[208, 1 / 2400]],
  IQ4_NL: [[0, 1 / 128]],
  IQ4_XS: [[0, 1 / 2400]],
};

function scaleAndOffset(at: number, scale: number, ratio: number): [offset: number, value: number][] {
  return [
    [at, scale],
    [at + 2, ratio * scale],
  ];
}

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
    for (const [offset, value] of FACTORS[format]) view.setFloat16(block + offset, value * scale, true);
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
