import type { RowSource } from "../../../kernels/matrix.ts";
import { pairHalves } from "../../../kernels/row-order.ts";
import { readFloats } from "../floats.ts";
import { SUPPORTED_MODELS } from "../gguf-keys.ts";
import type { StoredRows } from "../gguf-writer.ts";
import { expertName } from "../tensor-index.ts";
import { tensorLayout, type TensorShape } from "../tensor-layout.ts";
import type { CheckpointConfig } from "./checkpoint-config.ts";
import { NATIVE } from "./checkpoint-files.ts";
import { quantized } from "./quantize.ts";
import { readShards } from "./shards.ts";
import { computedRows, storedRows } from "./stored-rows.ts";

/** The tensors of the GGUF file, by name, each converted as it is read. */
export async function readCheckpointTensors(
  folder: string,
  { layout, config, tied }: CheckpointConfig,
): Promise<Map<string, StoredRows>> {
  const unclaimed = await readShards(folder, layout);
  const claim = (name: string, shape: TensorShape): RowSource => {
    const scaleName = name.replace(/(\.weight)?$/, ".scale");
    const [stored, scale] = [unclaimed.get(name), unclaimed.get(scaleName)];
    if (!stored) throw new Error(`it lacks the weights for ${name}. Download it again, or choose another model`);
    for (const claimed of [name, scaleName]) unclaimed.delete(claimed);
    let rows = storedRows(stored, scale, shape, layout);
    if (name.endsWith("ssm_a")) rows = negatedExponentials(rows);
    // Transformers rotates dimension j with j + headSize / 2. Mistral's layout and GGUF's `llama` rotate neighbours.
    if (/attn_[qk]\./.test(name) && config.architecture !== "mamba2" && config.architecture !== "qwen2") {
      if (layout !== NATIVE) rows = pairHalves(rows, config.headSize);
    }
    // Rounding a router would send tokens to other experts.
    return quantized(stored.name, rows, name.includes("ffn_gate_inp"));
  };

  const tensors = new Map<string, StoredRows>();
  for (const [name, expected] of tensorLayout(config)) {
    if (/attn_.\.bias/.test(name) && config.architecture !== "qwen2") continue;
    if (!unclaimed.has(name) && (name === "output.weight" ? tied : expected.optional)) continue;
    const { columns, shape } = expected;
    const [, rows = 0, experts] = shape ?? [];
    const source = experts
      ? stacked(Array.from({ length: experts }, (_, expert) => claim(expertName(name, expert), { rows, columns })))
      : claim(name, expected);
    tensors.set(name, { ...source, shape });
  }

  const [unknown] = unclaimed.values();
  if (unknown) throw new Error(`it has a tensor that Galerne does not know, ${unknown.name}. ${SUPPORTED_MODELS}`);
  return tensors;
}

/** Mamba-2 stores the logarithms of its rates of decay. */
function negatedExponentials(source: RowSource): RowSource {
  return computedRows(source, async (first, rows) => (await readFloats(source, first, rows)).map((x) => -Math.exp(x)));
}

/** The rows of sources that are alike in format and shape, one source after another. */
function stacked(sources: RowSource[]): RowSource {
  const each = sources[0]!.rows;
  return {
    ...sources[0]!,
    rows: each * sources.length,
    async read(firstRow: number, rows: number): Promise<Uint8Array> {
      const pieces: Uint8Array[] = [];
      for (let row = firstRow; row < firstRow + rows;) {
        const count = Math.min(each - (row % each), firstRow + rows - row);
        pieces.push(await sources[Math.floor(row / each)]!.read(row % each, count));
        row += count;
      }
      return Buffer.concat(pieces);
    },
  };
}
