import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { readRange } from "../file-range.ts";
import { parseJson } from "./json-file.ts";

export interface StoredTensor {
  name: string;
  path: string;
  type: string;
  /** Outermost first. */
  shape: number[];
  /** From the start of the file. */
  offset: number;
  bytes: number;
}

/** A tensor's entry takes about 130 bytes, and a model has at most a few thousand. */
const MAX_HEADER_BYTES = 16 * 2 ** 20;
const LENGTH_BYTES = 8;

const count = z.int().nonnegative();
const header = z
  .object({ __metadata__: z.unknown().optional() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }));

/** Reads a safetensors file's header, and nothing of its weights. */
export async function readSafetensors(path: string): Promise<StoredTensor[]> {
  const [file, { size }] = [basename(path), await stat(path)];
  const requireBytes = (end: number): void => {
    if (end > size) throw new Error(`${file} is cut short, at ${size} of ${end} bytes. Download it again`);
  };

  const start = await readRange(path, 0, Math.min(size, LENGTH_BYTES + 1));
  if (start.toString("latin1", LENGTH_BYTES) !== "{" || start.readBigUInt64LE() > MAX_HEADER_BYTES) {
    throw new Error(`${file} is not a safetensors file. Download it again, with "git lfs pull" if it is in a clone`);
  }
  const dataStart = LENGTH_BYTES + start.readUInt32LE();
  requireBytes(dataStart);
  const entries = parseJson(header, await readRange(path, LENGTH_BYTES, dataStart - LENGTH_BYTES), file);
  delete entries.__metadata__;

  const tensors: StoredTensor[] = [];
  for (const [name, { dtype, shape, data_offsets }] of Object.entries<(typeof entries)[string]>(entries)) {
    const [from, to] = data_offsets;
    tensors.push({ name, path, type: dtype, shape, offset: dataStart + from, bytes: to - from });
  }
  requireBytes(tensors.reduce((end, { offset, bytes }) => Math.max(end, offset + bytes), 0));
  return tensors;
}
