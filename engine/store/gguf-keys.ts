import type { z } from "zod";
import { checked } from "./checked.ts";
import type { Metadata } from "./gguf-reader.ts";

/** The keys that start with `prefix`, without it, as `schema` describes them. */
export function readKeys<T>(metadata: Metadata, prefix: string, schema: z.ZodType<T>, where: string): T {
  const own = Object.entries(metadata).filter(([key]) => key.startsWith(prefix));
  try {
    return checked(schema, Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value])), where);
  } catch (error) {
    throw new Error(`${(error as Error).message}. Download it again, or choose another file`, { cause: error });
  }
}

/** A name from a header, fit for a one-line message. In a damaged file it can be megabytes of anything. */
export function quoted(name: unknown): string {
  const printable = String(name)
    .slice(0, 64)
    .replace(/[^ -~]/g, "?");
  return `"${printable}"`;
}
