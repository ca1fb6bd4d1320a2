"""Fills any of transformers' Mistral models with seeded weights, at the scales that seeded_model.py explains."""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, Mistral3Config, Mistral3ForConditionalGeneration, PreTrainedConfig

from seeded_model import ALL_ATTENTION_OUTPUTS, ALL_FFN_OUTPUTS, LOGITS, NORM_SPREAD, QUERY_KEY, Normal, sample

Q8_0_BLOCK, Q8_0_LARGEST = 32, 127


def save_seeded(folder: Path, config: PreTrainedConfig, seed: int) -> None:
    has_vision = isinstance(config, Mistral3Config)
    model = Mistral3ForConditionalGeneration(config) if has_vision else AutoModelForCausalLM.from_config(config)
    model.requires_grad_(False).to(torch.bfloat16)
    rng = np.random.default_rng(seed)
    for name, parameter in model.named_parameters():
        normal = distribution(name, tuple(parameter.shape), config.get_text_config().num_hidden_layers)
        values = sample(rng, normal)
        is_matrix = values.dim() > 1 and values.shape[-1] % Q8_0_BLOCK == 0
        parameter.copy_(exact_in_q8_0(values, normal.std) if is_matrix else values)
    model.save_pretrained(folder)


def distribution(name: str, shape: tuple[int, ...], layers: int) -> Normal:
    unit, share = shape[-1] ** -0.5, layers**-0.5
    std_and_mean = {
        ("embed_tokens.weight", "embeddings.weight", "lm_head.weight"): (1.0, 0.0),
        ("model.norm.weight", "norm_f.weight"): (LOGITS * unit, 0.0),
        ("norm.weight", ".D"): (NORM_SPREAD, 1.0),
        ("q_proj.weight", "k_proj.weight"): (QUERY_KEY * unit, 0.0),
        ("o_proj.weight",): (share * ALL_ATTENTION_OUTPUTS * unit, 0.0),
        ("down_proj.weight", "down_proj", "out_proj.weight"): (share * ALL_FFN_OUTPUTS * unit, 0.0),
        # Mamba's heads then forget within anything from a few tokens to a few hundred.
        ("A_log",): (1.2, -2.0),
        ("dt_bias",): (0.5, -1.5),
        (".bias",): (0.2, 0.0),
    }
    return Normal(shape, *next((value for ends, value in std_and_mean.items() if name.endswith(ends)), (unit, 0.0)))


def exact_in_q8_0(values: torch.Tensor, std: float) -> torch.Tensor:
    """Whole multiples of a power of two, with each block's largest moved out to 127 of them."""
    step = 2.0 ** round(np.log2(std / 48))
    blocks = (values.float() / step).round().clamp(-Q8_0_LARGEST, Q8_0_LARGEST).view(-1, Q8_0_BLOCK)
    largest = blocks.abs().argmax(dim=1, keepdim=True)
    blocks.scatter_(1, largest, blocks.gather(1, largest).sign() * Q8_0_LARGEST)
    return (blocks * step).view(values.shape)
