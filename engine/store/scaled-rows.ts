import { blockBytes, FORMATS } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { readFloats } from "./floats.ts";

/**
 * llama.cpp's converter keeps an FP8 checkpoint's scales as tensors of their own, and llama-quantize carries them
 * over. Folded into each block's factors as the rows are read, they cost the kernels nothing.
 */
export function scaledRows(source: RowSource, scale: RowSource): RowSource {
  const { factors } = FORMATS[source.format];
  const stride = blockBytes(source.format);
  return {
    ...source,
    async read(firstRow: number, rows: number): Promise<Uint8Array> {
      const [bytes, [multiplier]] = await Promise.all([source.read(firstRow, rows), readFloats(scale)]);
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      for (let block = 0; block < bytes.length; block += stride) {
        for (const at of factors) view.setFloat16(block + at, view.getFloat16(block + at, true) * multiplier!, true);
      }
      return bytes;
    },
  };
}
