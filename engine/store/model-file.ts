import { FORMAT_NAMES, FORMATS, isFormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { explain } from "../explain.ts";
import type { Vocabulary } from "../text/vocabulary.ts";
import { rowsInFile } from "./file-range.ts";
import { isFloatFormat } from "./floats.ts";
import { quoted } from "./gguf-keys.ts";
import { readGguf, type Gguf } from "./gguf-reader.ts";
import { readVocabulary } from "./gguf-vocabulary.ts";
import { tensorBytes } from "./gguf-writer.ts";
import { readArchitecture, readConfig, SUPPORTED_MODELS, type ModelConfig } from "./model-config.ts";
import { tensorLayout } from "./tensor-layout.ts";

/** A GGUF file that is whole and that every device can run. No device sees a file that has not passed through here. */
export class ModelFile {
  readonly bytes: number;
  readonly vocabulary: Vocabulary;
  readonly config: ModelConfig;
  private readonly tensors = new Map<string, RowSource>();

  /** Errors call the file by `name`. */
  static async open(path: string, name: string = path): Promise<ModelFile> {
    try {
      return new ModelFile(path, await readGguf(path));
    } catch (error) {
      throw explain(`Cannot use ${name}`, error);
    }
  }

  /** Rejects with the bare cause. Given the `bytes` that the file will have, it needs only the header. */
  static async check(path: string, bytes?: number): Promise<void> {
    const gguf = await readGguf(path);
    new ModelFile(path, { ...gguf, bytes: bytes ?? gguf.bytes });
  }

  private constructor(
    readonly path: string,
    gguf: Gguf,
  ) {
    if (Number(gguf.metadata["split.count"]) > 1)
      throw new Error("it is one of several parts. Choose a single-file GGUF");
    // First, since a foreign architecture often comes with a foreign tokenizer, and is the better reason.
    readArchitecture(gguf.metadata);
    this.bytes = gguf.bytes;
    this.vocabulary = readVocabulary(gguf.metadata);
    this.config = readConfig(gguf.metadata, this.vocabulary.pieces.length);
    this.indexTensors(gguf);
  }

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  tensor(name: string): RowSource {
    return this.tensors.get(name)!;
  }

  private indexTensors(gguf: Gguf): void {
    const layout = tensorLayout(this.config);
    let end = 0;
    for (const [name, { type, shape, offset }] of gguf.tensors) {
      const expected = layout.get(name);
      if (!expected) throw new Error(`its tensor ${quoted(name)} is unknown to Galerne. ${SUPPORTED_MODELS}`);
      const { rows, columns } = expected;
      if (!isFormatName(type) || (rows === 1 && !isFloatFormat(type))) {
        throw new Error(
          `${name} is ${type}, and Galerne reads ${FORMAT_NAMES.join(", ")}. Choose a Q8_0 or Q4_K_M file`,
        );
      }
      const partialBlock = rows > 1 && columns % FORMATS[type].weights !== 0;
      if (shape[0] !== columns || shape.reduce((a, b) => a * b) !== rows * columns || partialBlock) {
        throw new Error(`${name} is ${shape.join("x")} of ${type}, which its metadata rules out. Download it again`);
      }
      const tensor = rowsInFile(this.path, offset, type, rows, columns);
      this.tensors.set(name, tensor);
      end = Math.max(end, offset + tensorBytes(tensor));
    }

    const missing = [...layout].find(([name, { optional }]) => !optional && !this.has(name));
    if (missing) throw new Error(`it lacks the tensor ${missing[0]}. ${SUPPORTED_MODELS}`);
    if (end > gguf.bytes) throw new Error(`it is cut short, at ${gguf.bytes} of ${end} bytes. Download it again`);
  }
}
