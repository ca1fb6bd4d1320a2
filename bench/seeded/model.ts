import { writeFile } from "node:fs/promises";
import { vocabularyMetadata } from "../../engine/store/gguf-vocabulary.ts";
import { ggufChunks, type StoredRows, type TypedMetadata } from "../../engine/store/gguf-writer.ts";
import { configMetadata, type ModelConfig } from "../../engine/store/model-config.ts";
import { tensorLayout } from "../../engine/store/tensor-layout.ts";
import { TokenType, type Vocabulary } from "../../engine/text/vocabulary.ts";
import type { FormatName } from "../../kernels/formats/formats.ts";
import { Random } from "./random.ts";
import { randomWeights, rowsInMemory } from "./weights.ts";

export interface SeededModel {
  config: ModelConfig;
  tied: boolean;
  formatOf(tensor: string): FormatName;
  /** Rows repeat after this many, which makes a file of many gigabytes as quick to write as the disk allows. */
  distinctRows?: number;
}

/** The tensors that the model has, without their weights. */
export function seededLayout(model: SeededModel): Map<string, Omit<StoredRows, "read">> {
  const present = [...tensorLayout(model.config)].filter(
    ([name, { optional }]) =>
      !optional ||
      (name.endsWith(".bias") ? model.config.architecture === "qwen2" : name === "output.weight" && !model.tied),
  );
  return new Map(
    present.map(([name, { rows, columns, shape }]) => [
      name,
      { format: rows === 1 ? "F32" : model.formatOf(name), rows, columns, shape },
    ]),
  );
}

/** The header and tensors of a model with random weights, scaled so that activations stay in range. */
export function seededContents(model: SeededModel): [TypedMetadata, Map<string, StoredRows>] {
  const { config, distinctRows = Infinity } = model;
  const random = new Random(config.width);
  const tensors = new Map<string, StoredRows>();
  for (const [name, { format, rows, columns, shape }] of seededLayout(model)) {
    const bytes =
      rows === 1
        ? new Uint8Array(random.floats(columns, 0.3, centreOf(name)).buffer)
        : randomWeights(random, format, Math.min(rows, distinctRows) * columns, 2 / Math.sqrt(columns));
    tensors.set(name, { ...rowsInMemory(format, rows, columns, bytes), shape });
  }
  return [{ ...configMetadata(config), ...vocabularyMetadata(byteVocabulary(config.vocabulary)) }, tensors];
}

export function writeSeededModel(path: string, model: SeededModel, signal?: AbortSignal): Promise<void> {
  return writeFile(path, ggufChunks(...seededContents(model)), { signal });
}

/** Gains are near 1, and Mamba's A must be negative for its state to fade. */
function centreOf(vector: string): number {
  return vector.endsWith("ssm_a") ? -0.35 : /bias|conv1d/.test(vector) ? 0 : 1;
}

/** Three control tokens, the 256 bytes, and numbered filler. */
function byteVocabulary(size: number): Vocabulary {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const filler = Array.from({ length: size - 259 }, (_, index) => `\u2581w${index}`);
  const pieces = ["<unk>", "<s>", "</s>", ...bytes, ...filler];
  const types = pieces.map((_, id) => (id < 3 ? TokenType.control : id < 259 ? TokenType.byte : TokenType.normal));
  return { kind: "sentencepiece", pieces, types, scores: pieces.map(() => 0), bos: 1, eos: 2, addSpace: false };
}
