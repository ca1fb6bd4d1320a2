import { blockBytes, FORMATS } from "../../../kernels/formats/formats.ts";
import type { RowSource } from "../../../kernels/matrix.ts";
import { readFloats } from "../floats.ts";

const BLOCK_WEIGHTS = FORMATS.Q8_0.weights;
const BLOCK_BYTES = blockBytes("Q8_0");
const SCALE_BYTES = 2;

/** `source` in the format that llama.cpp's converter gives it in a Q8_0 file, or `exact` in F32. Errors call it `name`. */
export function quantized(name: string, source: RowSource, exact: boolean): RowSource {
  const format = exact || source.rows === 1 ? "F32" : source.columns % BLOCK_WEIGHTS === 0 ? "Q8_0" : "F16";
  return {
    ...source,
    format,
    async read(firstRow: number, rows: number): Promise<Uint8Array> {
      const values = await readFloats(source, firstRow, rows);
      const bytes =
        format === "Q8_0" ? toQ8_0(values) : finiteBytes(format === "F16" ? new Float16Array(values) : values);
      if (bytes) return bytes;
      throw new Error(`${name} has weights that are NaN or too large. Download it again, or choose another model`);
    },
  };
}

function finiteBytes(values: Float32Array | Float16Array): Uint8Array | undefined {
  for (const value of values) if (!Number.isFinite(value)) return undefined;
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/**
 * Blocks of an f16 scale and 32 signed bytes, or undefined if a scale is not finite. Every step rounds to f32, to give
 * llama.cpp's bytes. The inner loops have no branch on a weight, since the processor could not predict one.
 */
export function toQ8_0(values: Float32Array): Uint8Array | undefined {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const blocks = new Int8Array((values.length / BLOCK_WEIGHTS) * BLOCK_BYTES);
  const scales = new DataView(blocks.buffer);
  const largest = new Float32Array(1);
  const largestBits = new Int32Array(largest.buffer);

  for (let from = 0, to = 0; from < values.length; from += BLOCK_WEIGHTS, to += BLOCK_BYTES) {
    // Without their signs, floats are in the order of their bits, with NaN last.
    let most = 0;
    for (let i = 0; i < BLOCK_WEIGHTS; i++) {
      const excess = (bits[from + i]! & 0x7fffffff) - most;
      most += excess & ~(excess >> 31);
    }
    largestBits[0] = most;
    const scale = Math.fround(largest[0]! / 127);
    if (!Number.isFinite(Math.f16round(scale))) return undefined;
    scales.setFloat16(to, scale, true);

    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    for (let i = 0; i < BLOCK_WEIGHTS; i++) {
      const scaled = Math.fround(values[from + i]! * inverse);
      // Rounds halves away from zero, which Math.round does not.
      blocks[to + SCALE_BYTES + i] = ((2 * scaled) | 0) - (scaled | 0);
    }
  }
  return new Uint8Array(blocks.buffer);
}
