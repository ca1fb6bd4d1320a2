import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { seededContents, type SeededModel } from "../../bench/seeded/model.ts";
import { Random } from "../../bench/seeded/random.ts";
import { ggufChunks, type TypedMetadata } from "../../engine/store/gguf-writer.ts";
import type { ModelConfig, TransformerConfig } from "../../engine/store/model-config.ts";
import type { RowSource } from "../../kernels/matrix.ts";

const TINY: TransformerConfig = {
  architecture: "llama",
  layers: 2,
  width: 64,
  feedForward: 128,
  heads: 4,
  kvHeads: 2,
  headSize: 16,
  vocabulary: 1024,
  epsilon: 1e-5,
  ropeBase: 10_000,
  trainedContext: 4096,
};

export const TINY_MAMBA = { architecture: "mamba2", inner: 128, groups: 2, stateSize: 16, convWidth: 4 } as const;

export interface TinyModel {
  config?: Partial<ModelConfig>;
  formatOf?: SeededModel["formatOf"];
  /** Changes the file before it is written. */
  edit?: (metadata: TypedMetadata, tensors: Map<string, RowSource>) => unknown;
}

const folder = mkdtempSync(join(tmpdir(), "galerne-tiny-"));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

/** Writes a file that lasts until the end of the test file, and gives its path. */
export async function writeScratch(contents: Parameters<typeof writeFile>[1], name = `${files++}.gguf`) {
  await writeFile(join(folder, name), contents);
  return join(folder, name);
}

/** F32 unless told otherwise, since llama.cpp then rounds no activations and both devices agree closely. */
export function writeTinyModel({ config, formatOf = () => "F32", edit }: TinyModel = {}): Promise<string> {
  const contents = seededContents({ config: { ...TINY, ...config }, tied: false, formatOf });
  edit?.(...contents);
  return writeScratch(ggufChunks(...contents));
}

/** Text tokens of a tiny model. */
export function randomPrompt(seed: number, length: number): number[] {
  const random = new Random(seed);
  return Array.from({ length }, () => 259 + random.below(TINY.vocabulary - 259));
}
