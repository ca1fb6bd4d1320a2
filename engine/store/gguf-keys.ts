import { z } from "zod";
import { checked } from "./checked.ts";
import type { Metadata } from "./gguf-reader.ts";

export const SUPPORTED_MODELS = "Choose a Mistral, Llama or Qwen2 model, such as qwen2.5-coder-1.5b";

export const size = z.int().positive();

/** What every architecture states under its own name. */
export const commonKeys = z.object({
  block_count: size.max(1024),
  embedding_length: size,
  context_length: size,
  "attention.layer_norm_rms_epsilon": z.number().positive(),
});

/** Names the first of these features that the model uses. */
export function refuseFeatures(features: Record<string, unknown>): void {
  const used = Object.keys(features).find((feature) => features[feature]);
  if (used) throw new Error(`it uses ${used}, which Galerne does not support. ${SUPPORTED_MODELS}`);
}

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
