import type { ModelConfig } from "../../engine/store/model-config.ts";
import type { FormatName } from "../../kernels/formats/formats.ts";

/** As llama.cpp quantizes: Q6_K for the head, and for two matrices of the outer layers and of every third between. */
export function formatInQ4KM(tensor: string, config: ModelConfig, tied: boolean): FormatName {
  if (tensor === (tied ? "token_embd.weight" : "output.weight")) return "Q6_K";
  if (config.architecture !== "mamba2" && config.experts) {
    // Beside the experts, these cost so little that it spares them.
    if (tensor.includes("ffn_gate_inp")) return "F32";
    if (/attn_[kv]/.test(tensor)) return "Q8_0";
    if (tensor.includes("attn_output")) return "Q5_K";
  }
  const match = /^blk\.(\d+)\.(attn_v|ffn_down)/.exec(tensor);
  if (!match) return "Q4_K";
  const { layers } = config;
  const [layer, eighth] = [Number(match[1]), Math.floor(layers / 8)];
  return layer < eighth || layer >= Math.floor((7 * layers) / 8) || (layer - eighth) % 3 === 2 ? "Q6_K" : "Q4_K";
}
