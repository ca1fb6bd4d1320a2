import { z } from "zod";
import entries from "./catalogue.json" with { type: "json" };

const size = z.int().positive();
const transformer = z.strictObject({
  architecture: z.enum(["llama", "qwen2", "mistral3"]),
  layers: size,
  kvHeads: size,
  headSize: size,
  window: size.optional(),
});
const mamba = z.strictObject({
  architecture: z.literal("mamba2"),
  layers: size,
  inner: size,
  heads: size,
  stateSize: size,
  groups: size,
  convWidth: size,
});

const entry = z.strictObject({
  name: z.string(),
  repository: z.string(),
  /** Neither is given for a repository of safetensors. `file` is the first part of a split one. */
  quantization: z.string().optional(),
  file: z.string().optional(),
  /** Known without the hub, which is not contacted until the user has agreed to a download. */
  bytes: z.number(),
  licence: z.string(),
  /** What the licence forbids that a programmer at work may well do. */
  restriction: z.string().optional(),
  context: z.int(),
  /** Enough to plan its memory before a download. Once there is a file, only that counts. */
  shape: z.union([transformer, mamba]),
  roles: z.array(z.enum(["completion", "chat", "agent"])),
  /** One that is "on request" is never offered, but is used once installed. One that is "by name only" is not. */
  standing: z.enum(["starter", "recommended", "on request", "by name only"]),
  /** The same model's names in Ollama's library. */
  ollama: z.array(z.string()).default([]),
});

export type CatalogueEntry = z.infer<typeof entry>;

/** The recommended models of a role run from the weakest to the strongest. Checksums come from the hub. */
export const CATALOGUE: CatalogueEntry[] = z.array(entry).parse(entries);
