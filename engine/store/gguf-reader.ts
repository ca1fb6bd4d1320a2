// @huggingface/gguf is not used to read: it drops a leading U+FEFF from strings, which corrupts SentencePiece
// vocabularies, and it reads a cut-off header as zeros. The tests hold this reader to it in everything else.
import { GGMLQuantizationType, GGUFValueType } from "@huggingface/gguf";
import { stat } from "node:fs/promises";
import { roundUp } from "../../kernels/gpu.ts";
import { readRange } from "./file-range.ts";

export type Metadata = Record<string, unknown>;

export interface TensorEntry {
  type: string;
  /** Innermost first. */
  shape: number[];
  /** From the start of the file. */
  offset: number;
}

export interface Gguf {
  bytes: number;
  metadata: Metadata;
  tensors: Map<string, TensorEntry>;
}

/** The largest vocabularies in use take about 16 MB. */
export const MAX_HEADER_BYTES = 64 * 2 ** 20;
const MAX_ENTRIES = 2 ** 21;
const MAX_DIMENSIONS = 4;
/** Tensor types that @huggingface/gguf has no name for. */
const NEWER_TYPES: Record<number, string> = { 43: "F8_E4M3" };

/** Reads a GGUF file's header, and nothing of its weights. */
export async function readGguf(path: string): Promise<Gguf> {
  const stats = await stat(path);
  const { size } = stats;
  if (!stats.isFile() || size < 4 || (await readRange(path, 0, 4)).toString() !== "GGUF") {
    throw new Error("it is not a GGUF file. Give a .gguf file or a folder of safetensors");
  }
  for (let length = 8 * 2 ** 20; length <= MAX_HEADER_BYTES; length *= 2) {
    try {
      return { bytes: size, ...parseHeader(new Cursor(await readRange(path, 0, Math.min(length, size)))) };
    } catch (error) {
      if (!(error instanceof EndOfBuffer)) throw error;
      if (length >= size) throw new Error("it is cut short, within its header. Download it again", { cause: error });
    }
  }
  throw damaged("it runs past 64 MiB");
}

function parseHeader(cursor: Cursor): Omit<Gguf, "bytes"> {
  const version = cursor.u32();
  if (version !== 2 && version !== 3) {
    throw new Error(`its GGUF version is ${version}. Choose a little-endian file of version 2 or 3`);
  }
  const [tensorCount, keyCount] = [cursor.count(), cursor.count()];
  const metadata: Metadata = Object.fromEntries(repeat(keyCount, () => [cursor.string(), cursor.value(cursor.u32())]));
  const entries = repeat(tensorCount, () => {
    const name = cursor.string();
    const dimensions = cursor.u32();
    if (dimensions > MAX_DIMENSIONS) throw damaged(`it claims a tensor of ${dimensions} dimensions`);
    const shape = repeat(dimensions, () => cursor.u64());
    const type = cursor.u32();
    return { name, shape, type: GGMLQuantizationType[type] ?? NEWER_TYPES[type] ?? `#${type}`, offset: cursor.u64() };
  });

  const alignment = Number(metadata["general.alignment"] ?? 32);
  if (!Number.isInteger(alignment) || alignment < 1) throw damaged("its alignment is not a positive whole number");
  const dataStart = roundUp(cursor.offset, alignment);
  const tensors = new Map(entries.map(({ name, ...entry }) => [name, { ...entry, offset: dataStart + entry.offset }]));
  return { metadata, tensors };
}

function repeat<T>(count: number, read: () => T): T[] {
  const values: T[] = [];
  while (values.length < count) values.push(read());
  return values;
}

function damaged(detail: string): Error {
  return new Error(`its header is damaged (${detail}). Download it again`);
}

class EndOfBuffer extends Error {}

class Cursor {
  /** Past the magic number. */
  offset: number = 4;

  constructor(private readonly buffer: Buffer) {}

  u32(): number {
    return this.buffer.readUInt32LE(this.advance(4));
  }

  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  count(): number {
    const count = this.u64();
    if (count > MAX_ENTRIES) throw damaged(`it claims a list of ${count} entries`);
    return count;
  }

  string(): string {
    return this.buffer.toString("utf8", this.advance(this.u64()), this.offset);
  }

  value(type: GGUFValueType): unknown {
    const { buffer } = this;
    switch (type) {
      case GGUFValueType.STRING:
        return this.string();
      case GGUFValueType.ARRAY:
        return this.array(this.u32());
      case GGUFValueType.BOOL:
        return buffer.readUInt8(this.advance(1)) !== 0;
      case GGUFValueType.UINT8:
        return buffer.readUInt8(this.advance(1));
      case GGUFValueType.INT8:
        return buffer.readInt8(this.advance(1));
      case GGUFValueType.UINT16:
        return buffer.readUInt16LE(this.advance(2));
      case GGUFValueType.INT16:
        return buffer.readInt16LE(this.advance(2));
      case GGUFValueType.UINT32:
        return this.u32();
      case GGUFValueType.INT32:
        return buffer.readInt32LE(this.advance(4));
      case GGUFValueType.UINT64:
        return this.u64();
      case GGUFValueType.INT64:
        return Number(buffer.readBigInt64LE(this.advance(8)));
      case GGUFValueType.FLOAT32:
        return buffer.readFloatLE(this.advance(4));
      case GGUFValueType.FLOAT64:
        return buffer.readDoubleLE(this.advance(8));
      default:
        throw damaged(`it has a value of the unknown type ${String(type)}`);
    }
  }

  private array(elementType: GGUFValueType): unknown[] {
    if (elementType === GGUFValueType.ARRAY) throw damaged("it has nested lists");
    return repeat(this.count(), () => this.value(elementType));
  }

  /** Moves on by `length` bytes, and gives where they start. */
  private advance(length: number): number {
    if (this.offset + length > this.buffer.length) throw new EndOfBuffer();
    this.offset += length;
    return this.offset - length;
  }
}
