import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { checked } from "../checked.ts";

const REMEDY = "Download it again, or choose another model";

/** The JSON in `bytes`, which come from the file `name`. */
export function parseJson<T>(schema: z.ZodType<T>, bytes: Uint8Array, name: string): T {
  let value: unknown;
  try {
    // TextDecoder drops a BOM, which JSON.parse would refuse.
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new Error(`${name} is not valid JSON. ${REMEDY}`, { cause: error });
  }
  return checkedJson(schema, value, name);
}

export function checkedJson<T>(schema: z.ZodType<T>, value: unknown, name: string): T {
  try {
    return checked(schema, value, name);
  } catch (error) {
    throw new Error(`${(error as Error).message}. ${REMEDY}`, { cause: error });
  }
}

/** Python writes a bare `Infinity`, which is not JSON. A number that overflows means the same. */
export function withoutInfinity(json: Buffer): Buffer {
  return Buffer.from(
    json.toString().replace(/"(?:[^"\\]|\\.)*"?|Infinity/g, (word) => (word[0] === '"' ? word : "1e999")),
  );
}

/** Undefined if the folder has no such file. */
export async function readJson<T>(schema: z.ZodType<T>, folder: string, name: string): Promise<T | undefined> {
  const bytes = await readOptional(folder, name);
  return bytes && parseJson(schema, bytes, name);
}

export function readOptional(folder: string, name: string): Promise<Buffer | undefined> {
  return readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}
