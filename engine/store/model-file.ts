import type { RowSource } from "../../kernels/matrix.ts";
import { explain } from "../explain.ts";
import type { Vocabulary } from "../text/vocabulary.ts";
import { readParts, readSplit, type GgufPart } from "./gguf-parts.ts";
import { readGguf } from "./gguf-reader.ts";
import { readVocabulary } from "./gguf-vocabulary.ts";
import { llamaCppObstacle } from "./llama-cpp-obstacle.ts";
import { readArchitecture, readConfig, type ModelConfig } from "./model-config.ts";
import { expertName, indexTensors } from "./tensor-index.ts";

/** A GGUF file that is whole and that Galerne can run. No device sees a file that has not passed through here. */
export class ModelFile {
  /** Of the first part, if the file is split. */
  readonly path: string;
  /** Of all the parts. */
  readonly bytes: number;
  readonly vocabulary: Vocabulary;
  readonly config: ModelConfig;
  /** Why llama.cpp cannot run the file, and the remedy. Our own kernels can run it all the same. */
  readonly llamaCppObstacle?: string;
  private readonly tensors: Map<string, RowSource>;

  /** Of a split file, `path` is the first part. Errors call the file by `name`. */
  static async open(path: string, name: string = path): Promise<ModelFile> {
    try {
      return new ModelFile(await readParts(path));
    } catch (error) {
      throw explain(`Cannot use ${name}`, error);
    }
  }

  /**
   * Rejects with the bare cause. Given the `bytes` that the file will have, it needs only the header, and judges the
   * first part of a split file without the others.
   */
  static async check(path: string, bytes?: number): Promise<void> {
    if (bytes === undefined) return void new ModelFile(await readParts(path));
    const gguf = await readGguf(path);
    const { no, count } = readSplit(gguf);
    if (no === 0) new ModelFile([{ ...gguf, bytes, path, subject: "it" }], count > 1);
  }

  private constructor(parts: GgufPart[], morePending: boolean = false) {
    const { path, metadata } = parts[0]!;
    // First, since a foreign architecture often comes with a foreign tokenizer, and is the better reason.
    readArchitecture(metadata);
    this.path = path;
    this.bytes = parts.reduce((sum, { bytes }) => sum + bytes, 0);
    this.vocabulary = readVocabulary(metadata);
    this.config = readConfig(metadata, this.vocabulary.pieces.length);
    this.tensors = indexTensors(parts, this.config, morePending);
    this.llamaCppObstacle = llamaCppObstacle(parts, this.config);
  }

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  tensor(name: string): RowSource {
    return this.tensors.get(name)!;
  }

  /**
   * Each expert's matrix in a tensor such as `blk.0.ffn_up_exps.weight`, whether the file stacks them or, as old ones
   * do, keeps them apart. Only then can their formats differ.
   */
  experts(name: string): RowSource[] {
    const count = this.config.architecture === "mamba2" ? 0 : (this.config.experts?.count ?? 0);
    const stacked = this.tensors.get(name);
    return Array.from({ length: count }, (_, expert): RowSource => {
      if (!stacked) return this.tensor(expertName(name, expert));
      const rows = stacked.rows / count;
      return { ...stacked, rows, read: (first, length) => stacked.read(expert * rows + first, length) };
    });
  }
}
