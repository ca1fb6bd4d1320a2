import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { checked } from "../checked.ts";

/** The JSON in `bytes`, which come from the file `name`. */
export function parseJson<T>(schema: z.ZodType<T>, bytes: Uint8Array, name: string): T {
  try {
    // TextDecoder drops a BOM, which JSON.parse would refuse.
    return checked(schema, JSON.parse(new TextDecoder().decode(bytes)), name);
  } catch (error) {
    const fault = error instanceof SyntaxError ? `${name} is not valid JSON` : (error as Error).message;
    throw new Error(`${fault}. Download it again, or choose another model`, { cause: error });
  }
}

/** Undefined if the folder has no such file. */
export async function readJson<T>(schema: z.ZodType<T>, folder: string, name: string): Promise<T | undefined> {
  const bytes = await readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  return bytes ? parseJson(schema, bytes, name) : undefined;
}
