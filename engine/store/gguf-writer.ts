import { GGMLQuantizationType, GGUFValueType, serializeGgufMetadata, type GGUFTypedMetadata } from "@huggingface/gguf";
import { storedBytes } from "../../kernels/formats/formats.ts";
import { roundUp } from "../../kernels/gpu.ts";
import type { RowSource } from "../../kernels/matrix.ts";

/** Values with their GGUF types, which llama.cpp checks. A key whose value is undefined is left out. */
export type TypedMetadata = Record<string, { value: unknown; type: GGUFValueType; subType?: GGUFValueType }>;

export interface StoredRows extends RowSource {
  /** GGUF's dimensions, innermost first, where they are other than the columns and the rows. */
  shape?: number[];
}

const ALIGNMENT = 32;
const CHUNK_WEIGHTS = 2 ** 21;

export function typed(type: keyof typeof GGUFValueType, value: unknown): TypedMetadata[string] {
  return Array.isArray(value)
    ? { value, type: GGUFValueType.ARRAY, subType: GGUFValueType[type] }
    : { value, type: GGUFValueType[type] };
}

export function tensorBytes({ format, rows, columns }: RowSource): number {
  return storedBytes(format, rows * columns);
}

/** Everything in a GGUF file up to its first tensor. */
export function ggufHeader(metadata: TypedMetadata, tensors: ReadonlyMap<string, StoredRows>): Buffer {
  const keys = {
    version: typed("UINT32", 3),
    tensor_count: typed("UINT64", BigInt(tensors.size)),
    ...Object.fromEntries(Object.entries(metadata).filter(([, { value }]) => value !== undefined)),
  };
  const pieces = [serializeGgufMetadata(keys as GGUFTypedMetadata, { alignment: 1 })];

  let offset = 0;
  for (const [name, tensor] of tensors) {
    const shape = tensor.shape ?? (tensor.rows === 1 ? [tensor.columns] : [tensor.columns, tensor.rows]);
    pieces.push(u64(Buffer.byteLength(name)), Buffer.from(name), u32(shape.length), ...shape.map(u64));
    pieces.push(u32(GGMLQuantizationType[tensor.format]), u64(offset));
    offset += roundUp(tensorBytes(tensor), ALIGNMENT);
  }
  const header = Buffer.concat(pieces);
  return Buffer.concat([header, padding(header.length)]);
}

/** The size of the file that `ggufChunks` gives. */
export function ggufBytes(metadata: TypedMetadata, tensors: ReadonlyMap<string, StoredRows>): number {
  const headerBytes = ggufHeader(metadata, tensors).length;
  return tensors.values().reduce((sum, tensor) => sum + roundUp(tensorBytes(tensor), ALIGNMENT), headerBytes);
}

/** A whole GGUF file, a few megabytes at a time. */
export async function* ggufChunks(
  metadata: TypedMetadata,
  tensors: ReadonlyMap<string, StoredRows>,
): AsyncGenerator<Uint8Array> {
  yield ggufHeader(metadata, tensors);
  for (const tensor of tensors.values()) {
    const step = Math.ceil(CHUNK_WEIGHTS / tensor.columns);
    for (let row = 0; row < tensor.rows; row += step) yield await tensor.read(row, Math.min(step, tensor.rows - row));
    yield padding(tensorBytes(tensor));
  }
}

function padding(length: number): Uint8Array {
  return new Uint8Array(roundUp(length, ALIGNMENT) - length);
}

function u32(value: number): Uint8Array {
  return new Uint8Array(Uint32Array.of(value).buffer);
}

function u64(value: number): Uint8Array {
  return new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
}
