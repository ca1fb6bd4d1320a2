import { blockBytes, FORMATS, type FormatName } from "../../../kernels/formats/formats.ts";

/** Weight `i` of one block, straight from GGUF's layout. Shares no logic with the kernels' decoders or repacking. */
const WEIGHT: Record<FormatName, (block: DataView, i: number) => number> = {
  F32: (block, i) => block.getFloat32(i * 4, true),
  F16: (block, i) => block.getFloat16(i * 2, true),
  BF16: (block, i) => new Float32Array(Uint32Array.of(block.getUint16(i * 2, true) << 16).buffer)[0]!,
  Q8_0: (block, i) => block.getFloat16(0, true) * block.getInt8(2 + i),
  Q4_0: (block, i) => block.getFloat16(0, true) * (field(block, 2, 16, 4, i) - 8),
  Q5_0: (block, i) => block.getFloat16(0, true) * (field(block, 6, 16, 4, i) + 16 * field(block, 2, 1, 1, i) - 16),
  Q4_K(block: DataView, i: number): number {
    const group = i >> 5;
    const [scale, minimum] = [0, 1].map((which) => {
      const byte = block.getUint8(4 + 4 * which + (group % 4));
      return group < 4 ? byte % 64 : field(block, 12, 4, 4, (group % 4) + 4 * which) + 16 * (byte >> 6);
    });
    return block.getFloat16(0, true) * scale! * field(block, 16, 32, 4, i) - block.getFloat16(2, true) * minimum!;
  },
  Q6_K(block: DataView, i: number): number {
    const quant = field(block, 0, 64, 4, i) + 16 * field(block, 128, 32, 2, i);
    return block.getFloat16(208, true) * block.getInt8(192 + (i >> 4)) * (quant - 32);
  },
};

/** Item `i` of a packed field: each run of `run` bytes gives its lowest `bits` bits first, then the next, and so on. */
function field(block: DataView, start: number, run: number, bits: number, i: number): number {
  const perRun = (run * 8) / bits;
  const byte = block.getUint8(start + Math.floor(i / perRun) * run + (i % run));
  return (byte >> (Math.floor((i % perRun) / run) * bits)) % 2 ** bits;
}

export function dequantize(format: FormatName, bytes: Uint8Array): Float32Array {
  const [size, { weights }] = [blockBytes(format), FORMATS[format]];
  const values = new Float32Array((bytes.length / size) * weights);
  for (let index = 0; index < bytes.length / size; index++) {
    const block = new DataView(bytes.buffer, bytes.byteOffset + index * size, size);
    for (let i = 0; i < weights; i++) values[index * weights + i] = WEIGHT[format](block, i);
  }
  return values;
}
