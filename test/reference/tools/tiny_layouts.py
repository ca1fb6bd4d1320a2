"""The other forms in which a model is published: FP8 weights, Mistral's own layout, and Mixtral's old GGUFs."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from llama_tools import gguf
from seeded_model import write_json

FP8_LARGEST = 448
VISION_MODULES = ["vision_tower", "multi_modal_projector"]
NATIVE_NAMES = {
    r"^(language_model\.)?(model\.)?": "",
    "embed_tokens": "tok_embeddings",
    "lm_head": "output",
    "input_layernorm": "attention_norm",
    "post_attention_layernorm": "ffn_norm",
    r"self_attn\.(.)_proj": r"attention.w\1",
    "mlp.gate_proj": "feed_forward.w1",
    "mlp.down_proj": "feed_forward.w2",
    "mlp.up_proj": "feed_forward.w3",
    "weight_scale_inv": "qscale_weight",
    "activation_scale": "qscale_act",
    "vision_tower": "vision_encoder",
    "multi_modal_projector": "vision_language_adapter",
}


def store_as_fp8(folder: Path) -> None:
    """Rewrites the text model's projections with one scale to a tensor."""
    tensors = load_file(folder / "model.safetensors")
    for name in [name for name in tensors if "language_model" in name and name.endswith("_proj.weight")]:
        weight = tensors[name].float()
        scale = (weight.abs().max() / FP8_LARGEST).to(torch.bfloat16)
        tensors[name] = (weight / scale).clamp(-FP8_LARGEST, FP8_LARGEST).to(torch.float8_e4m3fn)
        tensors[name + "_scale_inv"] = scale
        tensors[name.removesuffix("weight") + "activation_scale"] = torch.ones_like(scale)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    quantization = {
        "quant_method": "fp8",
        "activation_scheme": "static",
        "weight_block_size": None,
        "modules_to_not_convert": [*(f"model.{module}" for module in VISION_MODULES), "lm_head"],
    }
    config = json.loads((folder / "config.json").read_bytes())
    write_json(folder / "config.json", config | {"quantization_config": quantization})


def write_native(source: Path, folder: Path) -> None:
    """params.json and consolidated.safetensors, from a Ministral3 model in the layout of transformers."""
    outer = json.loads((source / "config.json").read_bytes())
    config = outer.get("text_config", outer)
    tensors = {}
    for name, tensor in load_file(source / "model.safetensors").items():
        for pattern, replacement in NATIVE_NAMES.items():
            name = re.sub(pattern, replacement, name)
        if re.match(r"layers.*\.w[qk]\.weight", name):
            tensor = tensor.unflatten(0, (-1, 2, config["head_dim"] // 2)).transpose(1, 2).flatten(0, 2)
        tensors[name] = tensor.contiguous()
    save_file(tensors, folder / "consolidated.safetensors")
    shutil.copy(source / "tekken.json", folder)

    rope = config["rope_parameters"]
    original = {"original_max_position_embeddings": rope["original_max_position_embeddings"]}
    yarn = {"factor": rope["factor"], "beta": rope["beta_fast"], "alpha": rope["beta_slow"]}
    params = {
        "dim": config["hidden_size"],
        "n_layers": config["num_hidden_layers"],
        "head_dim": config["head_dim"],
        "hidden_dim": config["intermediate_size"],
        "n_heads": config["num_attention_heads"],
        "n_kv_heads": config["num_key_value_heads"],
        "norm_eps": config["rms_norm_eps"],
        "vocab_size": config["vocab_size"],
        "tied_embeddings": config["tie_word_embeddings"],
        "max_position_embeddings": config["max_position_embeddings"],
        "rope_theta": rope["rope_theta"],
        "yarn": original | yarn | {"apply_scale": not rope["mscale_all_dim"]},
    }
    if rope["llama_4_scaling_beta"]:
        params["llama_4_scaling"] = original | {"beta": rope["llama_4_scaling_beta"]}
    if "quantization_config" in outer:
        params["quantization"] = {"qformat_weight": "fp8_e4m3", "qscheme_act": "TENSOR"}
    write_json(folder / "params.json", params)


def write_old_experts(source: Path, target: Path) -> None:
    """A tensor for each expert, which today's converter cannot write. The router and one of them are F16."""
    reader = gguf.GGUFReader(source)
    writer = gguf.GGUFWriter(target, "llama")
    for name, field in reader.fields.items():
        if not name.startswith("GGUF.") and name != "general.architecture":
            writer.add_key_value(name, field.contents(), *field.types)

    def add(name: str, data: np.ndarray, kind: gguf.GGMLQuantizationType) -> None:
        if "ffn_gate_inp" in name or "ffn_down.7" in name:
            writer.add_tensor(name, gguf.quants.dequantize(data, kind).astype(np.float16))
        else:
            writer.add_tensor(name, data, raw_dtype=kind)

    for tensor in reader.tensors:
        if "_exps" in tensor.name:
            for expert, data in enumerate(tensor.data):
                add(tensor.name.replace("_exps", f".{expert}"), data, tensor.tensor_type)
        else:
            add(tensor.name, tensor.data, tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
