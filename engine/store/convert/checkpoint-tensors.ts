import { basename } from "node:path";
import type { RowSource } from "../../../kernels/matrix.ts";
import { pairHalves } from "../../../kernels/row-order.ts";
import { rowsInFile } from "../file-range.ts";
import { isFloatFormat } from "../floats.ts";
import { tensorBytes } from "../gguf-writer.ts";
import { SUPPORTED_MODELS } from "../gguf-keys.ts";
import { tensorLayout, type TensorShape } from "../tensor-layout.ts";
import type { CheckpointConfig } from "./checkpoint-config.ts";
import { CONFIG } from "./checkpoint-files.ts";
import { quantized } from "./quantize.ts";
import type { StoredTensor } from "./safetensors.ts";
import { readShards } from "./shards.ts";

/** From GGUF's names to those of transformers. */
const MODULES: Record<string, string> = {
  token_embd: "model.embed_tokens",
  output_norm: "model.norm",
  output: "lm_head",
  blk: "model.layers",
  attn_norm: "input_layernorm",
  attn_q: "self_attn.q_proj",
  attn_k: "self_attn.k_proj",
  attn_v: "self_attn.v_proj",
  attn_output: "self_attn.o_proj",
  ffn_norm: "post_attention_layernorm",
  ffn_gate: "mlp.gate_proj",
  ffn_up: "mlp.up_proj",
  ffn_down: "mlp.down_proj",
};

/** The tensors of the GGUF file, by name, each converted as it is read. */
export async function readCheckpointTensors(
  folder: string,
  { config, tied }: CheckpointConfig,
): Promise<Map<string, RowSource>> {
  const isLlama = config.architecture === "llama";
  const unclaimed = await readShards(folder);
  const tensors = new Map<string, RowSource>();
  for (const [name, shape] of tensorLayout(config)) {
    if (isLlama && name.endsWith(".bias")) continue;
    const storedName = name.replace(/\w+/g, (part) => MODULES[part] ?? part);
    const stored = unclaimed.get(storedName);
    if (!stored) {
      if (name === "output.weight" ? tied : shape.optional) continue;
      throw new Error(`it lacks the tensor ${storedName}. Download it again, or choose another model`);
    }
    unclaimed.delete(storedName);
    const rows = storedRows(storedName, stored, shape);
    // Transformers rotates dimension j with j + headSize / 2, and GGUF's `llama` rotates neighbours.
    const reordered = isLlama && /attn_[qk]\./.test(name);
    tensors.set(name, quantized(storedName, reordered ? pairHalves(rows, config.headSize) : rows));
  }

  // Old checkpoints saved RoPE's frequencies, which follow from the config.
  const unknown = unclaimed.keys().find((name) => !name.endsWith(".rotary_emb.inv_freq"));
  if (unknown !== undefined)
    throw new Error(`it has a tensor that Galerne does not know, ${unknown}. ${SUPPORTED_MODELS}`);
  return tensors;
}

function storedRows(name: string, stored: StoredTensor, { rows, columns }: TensorShape): RowSource {
  const { path, type, offset } = stored;
  const where = `${name} in ${basename(path)}`;
  if (!isFloatFormat(type)) {
    throw new Error(`${where} is ${type}, not F32, F16 or BF16. Choose the original model, or a GGUF file of it`);
  }
  const [shape, expected] = [stored.shape.join("x"), rows === 1 ? `${columns}` : `${rows}x${columns}`];
  if (shape !== expected) throw new Error(`${where} is ${shape}, and ${CONFIG} implies ${expected}. Download it again`);
  const source = rowsInFile(path, offset, type, rows, columns);
  if (stored.bytes !== tensorBytes(source)) {
    throw new Error(`${where} takes ${stored.bytes} bytes, which its shape rules out. Download it again`);
  }
  return source;
}
