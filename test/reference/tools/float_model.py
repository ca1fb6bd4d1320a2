"""A model run by transformers in float32, with its original weights or a GGUF's."""

from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText, PreTrainedModel

from llama_tools import gguf


def load(folder: Path) -> PreTrainedModel:
    has_vision = hasattr(AutoConfig.from_pretrained(folder), "vision_config")
    loader = AutoModelForImageTextToText if has_vision else AutoModelForCausalLM
    return loader.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)


def next_logits(model: PreTrainedModel, ids: list[int], positions: int = 1) -> torch.Tensor:
    """One row of logits for each of the last `positions` tokens."""
    return model(torch.tensor([ids]), logits_to_keep=positions, use_cache=False).logits[0]


def replace_weights(model: PreTrainedModel, reader: gguf.GGUFReader) -> None:
    """Overwrites every weight of the text model with the GGUF's, dequantized."""
    config = model.config.get_text_config()
    is_llama = reader.fields["general.architecture"].contents() != "qwen2"
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.LLAMA if is_llama else gguf.MODEL_ARCH.QWEN2, config.num_hidden_layers
    )
    tensors = {tensor.name: tensor for tensor in reader.tensors}
    for name, parameter in model.named_parameters():
        if "vision_tower" in name or "multi_modal_projector" in name:
            continue
        name = name.replace("language_model.", "")
        tensor = tensors.pop(names.get_name(name, try_suffixes=(".weight", ".bias")))
        values = torch.tensor(gguf.quants.dequantize(tensor.data, tensor.tensor_type))
        if is_llama and ".q_proj." in name:
            values = to_half_split(values, config.num_attention_heads)
        if is_llama and ".k_proj." in name:
            values = to_half_split(values, config.num_key_value_heads)
        parameter.copy_(values)
    if tensors:
        raise ValueError(f"transformers has no place for {list(tensors)}")


def to_half_split(rows: torch.Tensor, heads: int) -> torch.Tensor:
    """Moves each head's RoPE pairs from rows (2j, 2j + 1) to rows (j, j + d/2), where transformers has them."""
    return rows.unflatten(0, (heads, -1, 2)).transpose(1, 2).flatten(0, 2)
