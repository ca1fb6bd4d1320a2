import { FORMAT_NAMES, FORMATS, isFormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { rowsInFile } from "./file-range.ts";
import { isFloatFormat } from "./floats.ts";
import { quoted, SUPPORTED_MODELS } from "./gguf-keys.ts";
import type { GgufPart } from "./gguf-parts.ts";
import type { TensorEntry } from "./gguf-reader.ts";
import { tensorBytes } from "./gguf-writer.ts";
import type { ModelConfig } from "./model-config.ts";
import { scaledRows } from "./scaled-rows.ts";
import { tensorLayout, type TensorShape } from "./tensor-layout.ts";

/** Ollama keeps a model's image encoder in the same file. */
export const VISION_TENSOR = /^(v|mm)\./;
/** Files from before April 2024 have a tensor for each expert. */
export const EXPERT_TENSOR = /^blk\.\d+\.ffn_(gate|up|down)\.\d+\.weight$/;
const SCALE = /\.scale$/;

/** From `blk.0.ffn_up_exps.weight`, the name that one of its experts has in the old layout. */
export function expertName(stacked: string, expert: number): string {
  return stacked.replace("_exps.", `.${expert}.`);
}

/** The model's tensors by name, each held to the layout. The rest of the model may be `pending`. */
export function indexTensors(parts: GgufPart[], config: ModelConfig, pending: boolean): Map<string, RowSource> {
  const isOld = parts.some(({ tensors }) => tensors.keys().some((name) => EXPERT_TENSOR.test(name)));
  const layout = isOld ? oldLayout(config) : tensorLayout(config);
  const tensors = new Map<string, RowSource>();
  for (const { path, subject, bytes, tensors: entries } of parts) {
    let end = 0;
    for (const [name, entry] of entries) {
      // We never round activations to FP8, so we need no scale for them.
      if (VISION_TENSOR.test(name) || name.endsWith(".input_scale")) continue;
      const isScale = layout.has(name.replace(SCALE, ".weight")) && !layout.has(name);
      const expected = isScale ? { rows: 1, columns: 1 } : layout.get(name);
      if (!expected) throw new Error(`its tensor ${quoted(name)} is unknown to Galerne. ${SUPPORTED_MODELS}`);
      const tensor = checkedRows(path, name, entry, expected);
      tensors.set(name, tensor);
      end = Math.max(end, entry.offset + tensorBytes(tensor));
    }
    if (end > bytes) throw new Error(`${subject} is cut short, at ${bytes} of ${end} bytes. Download it again`);
  }

  const missing = [...layout].find(([name, { optional }]) => !optional && !tensors.has(name));
  if (missing && !pending) throw new Error(`it lacks the tensor ${missing[0]}. ${SUPPORTED_MODELS}`);
  return foldScales(tensors);
}

function foldScales(tensors: Map<string, RowSource>): Map<string, RowSource> {
  for (const [name, scale] of tensors) {
    const weights = name.replace(SCALE, ".weight");
    const source = weights === name ? undefined : tensors.get(weights);
    if (!source) continue;
    if (isFloatFormat(source.format)) {
      throw new Error(
        `${weights} is ${source.format} with a scale of its own. Choose this model's Q4_K_M or Q8_0 file`,
      );
    }
    tensors.set(weights, scaledRows(source, scale));
  }
  return tensors;
}

function oldLayout(config: ModelConfig): Map<string, TensorShape> {
  const entries = [...tensorLayout(config)].flatMap(([name, stored]): [string, TensorShape][] => {
    if (stored.shape?.length !== 3) return [[name, stored]];
    const [columns, rows, experts] = stored.shape as [number, number, number];
    return Array.from({ length: experts }, (_, expert) => [expertName(name, expert), { rows, columns }]);
  });
  return new Map(entries);
}

function checkedRows(
  path: string,
  name: string,
  { type, shape, offset }: TensorEntry,
  expected: TensorShape,
): RowSource {
  const { rows, columns } = expected;
  if (!isFormatName(type) || (rows === 1 && !isFloatFormat(type))) {
    throw new Error(
      `${name} is ${type}, and Galerne reads ${FORMAT_NAMES.join(", ")}. Choose this model's Q4_K_M or Q8_0 file`,
    );
  }
  // Writers differ in whether they keep outer dimensions of 1.
  const spell = (dimensions: number[]): string => dimensions.join("x").replace(/(x1)+$/, "");
  const partialBlock = rows > 1 && columns % FORMATS[type].weights !== 0;
  if (spell(shape) !== spell(expected.shape ?? [columns, rows]) || partialBlock) {
    throw new Error(`${name} is ${shape.join("x")} of ${type}, which its metadata rules out. Download it again`);
  }
  return rowsInFile(path, offset, type, rows, columns);
}
