import sixteenBit from "./16-bit.wgsl";
import f32 from "./f32.wgsl";
import iq4_nl from "./iq4_nl.wgsl";
import iq4_xs from "./iq4_xs.wgsl";
import kGroups from "./k-groups.wgsl";
import levels from "./levels.wgsl";
import q2_k from "./q2_k.wgsl";
import q3_k from "./q3_k.wgsl";
import q4_0 from "./q4_0.wgsl";
import q4_1 from "./q4_1.wgsl";
import q4_k from "./q4_k.wgsl";
import q5_0 from "./q5_0.wgsl";
import q5_1 from "./q5_1.wgsl";
import q5_k from "./q5_k.wgsl";
import q6_k from "./q6_k.wgsl";
import q8_0 from "./q8_0.wgsl";
import smallBlock from "./small-block.wgsl";

/** All that the engine knows of one GGUF tensor type. Every kernel that reads weights is built from this. */
export interface Format {
  /** Weights in a block. */
  weights: number;
  /** The size in bytes of each of a block's fields, in the order that GGUF stores them. */
  fields: Record<string, number>;
  /** Where in a quantized block its f16 factors lie. Multiplying them all multiplies its weights. */
  factors: number[];
  /** WGSL that decodes 16 weights from those fields (see span.wgsl). */
  decoder: string[];
  constants?: Record<string, boolean>;
}

const formats = {
  F32: { weights: 16, fields: { VALUES: 64 }, factors: [], decoder: [f32] },
  F16: { weights: 16, fields: { VALUES: 32 }, factors: [], decoder: [sixteenBit], constants: { BRAIN_FLOAT: false } },
  BF16: { weights: 16, fields: { VALUES: 32 }, factors: [], decoder: [sixteenBit], constants: { BRAIN_FLOAT: true } },
  Q8_0: { weights: 32, fields: { SCALE: 2, QUANTS: 32 }, factors: [0], decoder: [q8_0] },
  Q4_0: { weights: 32, fields: { SCALE: 2, NIBBLES: 16 }, factors: [0], decoder: [smallBlock, q4_0] },
  Q4_1: { weights: 32, fields: { FACTORS: 4, NIBBLES: 16 }, factors: [0, 2], decoder: [smallBlock, q4_1] },
  Q5_0: { weights: 32, fields: { SCALE: 2, FIFTH_BITS: 4, NIBBLES: 16 }, factors: [0], decoder: [smallBlock, q5_0] },
  Q5_1: {
    weights: 32,
    fields: { FACTORS: 4, FIFTH_BITS: 4, NIBBLES: 16 },
    factors: [0, 2],
    decoder: [smallBlock, q5_1],
  },
  Q2_K: { weights: 256, fields: { SPAN_SCALES: 16, QUANTS: 64, FACTORS: 4 }, factors: [80, 82], decoder: [q2_k] },
  Q3_K: {
    weights: 256,
    fields: { THIRD_BITS: 32, LOW_BITS: 64, SPAN_SCALES: 12, SCALE: 2 },
    factors: [108],
    decoder: [q3_k],
  },
  Q4_K: { weights: 256, fields: { HEADER: 16, NIBBLES: 128 }, factors: [0, 2], decoder: [kGroups, q4_k] },
  Q5_K: {
    weights: 256,
    fields: { HEADER: 16, FIFTH_BITS: 32, NIBBLES: 128 },
    factors: [0, 2],
    decoder: [kGroups, q5_k],
  },
  Q6_K: {
    weights: 256,
    fields: { NIBBLES: 128, TOP_BITS: 64, SPAN_SCALES: 16, SCALE: 2 },
    factors: [208],
    decoder: [q6_k],
  },
  IQ4_NL: { weights: 32, fields: { SCALE: 2, NIBBLES: 16 }, factors: [0], decoder: [smallBlock, levels, iq4_nl] },
  IQ4_XS: { weights: 256, fields: { HEADER: 8, NIBBLES: 128 }, factors: [0], decoder: [smallBlock, levels, iq4_xs] },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;
export const FORMATS: Record<FormatName, Format> = formats;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export function isFormatName(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}

export function blockBytes(format: FormatName): number {
  return Object.values(FORMATS[format].fields).reduce((sum, bytes) => sum + bytes);
}

/** The bytes that `count` weights take in a GGUF file. */
export function storedBytes(format: FormatName, count: number): number {
  return (count * blockBytes(format)) / FORMATS[format].weights;
}
