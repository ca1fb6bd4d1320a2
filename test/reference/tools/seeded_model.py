"""Hugging Face model folders whose weights come from a seed.

Untrained weights at the usual initial scale make a blunt test: attention is nearly uniform, so positions hardly
matter, and a tied model repeats its last token. Much larger weights make it chaotic, so that rounding decides the
output. The scales below lie in between; check_sharpness.py measures that.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file

Config = dict[str, Any]

# Standard deviations. The embedding's is 1, and each block's input is normalized to about that.
QUERY_KEY = 1.3
QUERY_KEY_BIAS = 1.0
VALUE_BIAS = 0.2
ALL_ATTENTION_OUTPUTS = 1.25  # Shared among the layers, so that a model of any depth behaves alike.
ALL_FFN_OUTPUTS = 1.75
LOGITS = 3.0
NORM_SPREAD = 0.2


class Normal(NamedTuple):
    shape: tuple[int, ...]
    std: float
    mean: float = 0.0


def write_model(folder: Path, config: Config, seed: int, shards: int = 1) -> None:
    """Writes config.json and bfloat16 safetensors."""
    # Unlike torch's generator, numpy's gives the same numbers on every processor.
    rng = np.random.default_rng(seed)
    tensors = {name: sample(rng, normal) for name, normal in model_tensors(config)}
    folder.mkdir(parents=True)
    write_json(folder / "config.json", config)
    if shards == 1:
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    else:
        write_shards(folder, tensors, shards)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def write_shards(folder: Path, tensors: dict[str, torch.Tensor], count: int) -> None:
    weight_map: dict[str, str] = {}
    for number, names in enumerate(np.array_split(list(tensors), count), start=1):
        file = f"model-{number:05}-of-{count:05}.safetensors"
        shard = {name: tensors[name] for name in names.tolist()}
        save_file(shard, folder / file, {"format": "pt"})
        weight_map |= dict.fromkeys(shard, file)
    metadata = {"total_size": sum(tensor.nbytes for tensor in tensors.values())}
    write_json(folder / "model.safetensors.index.json", {"metadata": metadata, "weight_map": weight_map})


def sample(rng: np.random.Generator, normal: Normal) -> torch.Tensor:
    values = rng.standard_normal(normal.shape, dtype=np.float32)
    values *= normal.std
    values += normal.mean
    return torch.from_numpy(values).to(torch.bfloat16)


def model_tensors(config: Config) -> Iterator[tuple[str, Normal]]:
    vocab, hidden = config["vocab_size"], config["hidden_size"]
    yield "model.embed_tokens.weight", Normal((vocab, hidden), 1.0)
    for layer in range(config["num_hidden_layers"]):
        for name, normal in layer_tensors(config):
            yield f"model.layers.{layer}.{name}", normal
    # Mixed signs keep a tied head from favouring the input token, whose embedding is still in the residual stream.
    yield "model.norm.weight", Normal((hidden,), LOGITS / hidden**0.5)
    if not config["tie_word_embeddings"]:
        yield "lm_head.weight", Normal((vocab, hidden), 1.0)


def layer_tensors(config: Config) -> Iterator[tuple[str, Normal]]:
    hidden, ffn = config["hidden_size"], config["intermediate_size"]
    head_dim = config.get("head_dim", hidden // config["num_attention_heads"])
    queries, keys = head_dim * config["num_attention_heads"], head_dim * config["num_key_value_heads"]
    share = config["num_hidden_layers"] ** -0.5

    yield "input_layernorm.weight", norm(hidden)
    yield "self_attn.q_proj.weight", linear(hidden, queries, QUERY_KEY)
    yield "self_attn.k_proj.weight", linear(hidden, keys, QUERY_KEY)
    yield "self_attn.v_proj.weight", linear(hidden, keys)
    yield "self_attn.o_proj.weight", linear(queries, hidden, share * ALL_ATTENTION_OUTPUTS)
    if config["model_type"] == "qwen2":
        yield "self_attn.q_proj.bias", Normal((queries,), QUERY_KEY_BIAS)
        yield "self_attn.k_proj.bias", Normal((keys,), QUERY_KEY_BIAS)
        yield "self_attn.v_proj.bias", Normal((keys,), VALUE_BIAS)
    yield "post_attention_layernorm.weight", norm(hidden)
    yield "mlp.gate_proj.weight", linear(hidden, ffn)
    yield "mlp.up_proj.weight", linear(hidden, ffn)
    yield "mlp.down_proj.weight", linear(ffn, hidden, share * ALL_FFN_OUTPUTS)


def linear(inputs: int, outputs: int, gain: float = 1.0) -> Normal:
    return Normal((outputs, inputs), gain / inputs**0.5)


def norm(size: int) -> Normal:
    return Normal((size,), std=NORM_SPREAD, mean=1.0)
