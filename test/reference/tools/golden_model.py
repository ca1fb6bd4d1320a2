"""One model's golden file: logits from transformers, and greedy continuations from llama.cpp."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from transformers import PreTrainedModel

import float_model
from golden_file import write_golden
from llama_server import serve
from llama_tools import gguf

TOP_IDS = 32
RANDOM_IDS = 224
TOOLS = ["llama.cpp source", "llama.cpp programs", "transformers", "torch", "numpy"]


def write_model_golden(name: str, folder: Path, gguf_path: Path, prompts: dict[str, list[int]], steps: int) -> None:
    """`prompts` maps each text to its ids."""
    model, reader = float_model.load(folder), gguf.GGUFReader(gguf_path)
    originals = [float_model.next_logits(model, prompt)[0] for prompt in prompts.values()]
    float_model.replace_weights(model, reader)
    with serve(gguf_path) as server:
        continuations = [server.greedy(prompt, steps) for prompt in prompts.values()]

    rng = np.random.default_rng(0)
    cases = []
    for (text, prompt), original, (greedy, margins) in zip(prompts.items(), originals, continuations):
        dequantized = float_model.next_logits(model, prompt)[0]
        ids = sample_ids(rng, original)
        logits = {"ids": ids, "original": rounded(original[ids]), "dequantized": rounded(dequantized[ids])}
        continuation = {"ids": greedy, "margins": rounded(margins)}
        cases.append({"text": text, "prompt": prompt, "logits": logits, "greedy": continuation})
        report_agreement(model, prompt, greedy, margins)
    write_golden(name, TOOLS, {"tensorsSha256": tensors_sha256(reader), "cases": cases})


def sample_ids(rng: np.random.Generator, logits: torch.Tensor) -> list[int]:
    top = logits.topk(TOP_IDS).indices.tolist()
    others = np.setdiff1d(np.arange(len(logits)), top)
    return top + sorted(rng.choice(others, RANDOM_IDS, replace=False).tolist())


def rounded(values: torch.Tensor | list[float]) -> list[float]:
    return [round(float(value), 5) for value in values]


def tensors_sha256(reader: gguf.GGUFReader) -> str:
    digest = hashlib.sha256()
    for tensor in sorted(reader.tensors, key=lambda tensor: tensor.name):
        digest.update(tensor.data.tobytes())
    return digest.hexdigest()


def report_agreement(model: PreTrainedModel, prompt: list[int], greedy: list[int], margins: list[float]) -> None:
    """llama.cpp also rounds activations to 8 bits. This shows up to what margin a correct engine may differ from it."""
    choices = float_model.next_logits(model, prompt + greedy[:-1], len(greedy)).argmax(dim=1).tolist()
    disputed = {step: round(margins[step], 3) for step in range(len(greedy)) if choices[step] != greedy[step]}
    agreed = f"{len(greedy) - len(disputed)}/{len(greedy)}"
    print(f"{len(prompt)} prompt tokens: transformers agrees on {agreed} steps; margins at the others: {disputed}")
