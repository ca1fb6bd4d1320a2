import { blockBytes, FORMATS, type FormatName } from "../../../kernels/formats/formats.ts";

const LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

/** Weight `i` of one block, straight from GGUF's layout. Shares no logic with the kernels' decoders or repacking. */
const WEIGHT: Record<FormatName, (block: DataView, i: number) => number> = {
  F32: (block, i) => block.getFloat32(i * 4, true),
  F16: (block, i) => block.getFloat16(i * 2, true),
  BF16: (block, i) => new Float32Array(Uint32Array.of(block.getUint16(i * 2, true) << 16).buffer)[0]!,
  Q8_0: (block, i) => block.getFloat16(0, true) * block.getInt8(2 + i),
  Q4_0: (block, i) => block.getFloat16(0, true) * (field(block, 2, 16, 4, i) - 8),
  Q5_0: (block, i) => block.getFloat16(0, true) * (field(block, 6, 16, 4, i) + 16 * field(block, 2, 1, 1, i) - 16),
  Q4_1: (block, i) => block.getFloat16(0, true) * field(block, 4, 16, 4, i) + block.getFloat16(2, true),
  Q5_1: (block, i) =>
    block.getFloat16(0, true) * (field(block, 8, 16, 4, i) + 16 * field(block, 4, 1, 1, i)) + block.getFloat16(2, true),
  Q2_K(block: DataView, i: number): number {
    const byte = block.getUint8(i >> 4);
    const scale = block.getFloat16(80, true) * (byte % 16);
    return scale * field(block, 16, 32, 2, i) - block.getFloat16(82, true) * (byte >> 4);
  },
  Q3_K(block: DataView, i: number): number {
    const scale = field(block, 96, 8, 4, i >> 4) + 16 * field(block, 104, 4, 2, i >> 4) - 32;
    return block.getFloat16(108, true) * scale * (field(block, 32, 32, 2, i) + 4 * field(block, 0, 32, 1, i) - 4);
  },
  Q4_K: (block, i) => inGroup(block, i >> 5, field(block, 16, 32, 4, i)),
  Q5_K: (block, i) => inGroup(block, i >> 5, field(block, 48, 32, 4, i) + 16 * field(block, 16, 32, 1, i)),
  Q6_K(block: DataView, i: number): number {
    const quant = field(block, 0, 64, 4, i) + 16 * field(block, 128, 32, 2, i);
    return block.getFloat16(208, true) * block.getInt8(192 + (i >> 4)) * (quant - 32);
  },
  IQ4_NL: (block, i) => block.getFloat16(0, true) * LEVELS[field(block, 2, 16, 4, i)]!,
  IQ4_XS(block: DataView, i: number): number {
    const scale = field(block, 4, 1, 4, i >> 5) + 16 * field(block, 2, 1, 2, i >> 5) - 32;
    return block.getFloat16(0, true) * scale * LEVELS[field(block, 8, 16, 4, i)]!;
  },
};

function inGroup(block: DataView, group: number, quant: number): number {
  const [scale, minimum] = [0, 1].map((which) => {
    const byte = block.getUint8(4 + 4 * which + (group % 4));
    return group < 4 ? byte % 64 : field(block, 12, 4, 4, (group % 4) + 4 * which) + 16 * (byte >> 6);
  });
  return block.getFloat16(0, true) * scale! * quant - block.getFloat16(2, true) * minimum!;
}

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
