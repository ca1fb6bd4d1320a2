"""The golden file of the tiny models: what transformers gives along one prompt. It can be run alone."""

from typing import Any

import numpy as np

import float_model
from golden_file import write_golden
from golden_model import rounded, tensors_sha256
from llama_tools import gguf
from paths import FIXTURES
from tiny_models import MODELS
from tiny_vocabularies import VOCABULARY

# Eight times the window, and three times YaRN's original context.
LENGTH = 200
# The test's steps end here: two prefills, and then single tokens.
ENDS = [70, 196, 197, 198, 199, 200]
SAMPLED_IDS = 64
TOOLS = ["llama.cpp source", "transformers", "torch", "numpy"]


def describe(name: str, prompt: list[int], ids: list[int]) -> dict[str, Any]:
    folder = FIXTURES / f"tiny-{name}"
    reader = gguf.GGUFReader(folder.with_suffix(".gguf"))
    entry: dict[str, Any] = {"tensorsSha256": tensors_sha256(reader)}
    model = float_model.load(folder)
    rows = float_model.next_logits(model, prompt, LENGTH)
    # Q8_0 holds the others' weights exactly.
    if name == "ministral3":
        entry["fp8Logits"] = [rounded(rows[end - 1, ids]) for end in ENDS]
        float_model.replace_weights(model, reader)
        rows = float_model.next_logits(model, prompt, LENGTH)

    leads, tokens = rows.topk(2)
    greedy = {"ids": tokens[:, 0].tolist(), "margins": [round(lead, 2) for lead in (leads[:, 0] - leads[:, 1]).tolist()]}
    return entry | {"logits": [rounded(rows[end - 1, ids]) for end in ENDS], "greedy": greedy}


def write_architectures() -> None:
    rng = np.random.default_rng(0)
    prompt = rng.integers(VOCABULARY, size=LENGTH).tolist()
    ids = sorted(rng.choice(VOCABULARY, SAMPLED_IDS, replace=False).tolist())
    models = {name: describe(name, prompt, ids) for name in MODELS}
    write_golden("architectures", TOOLS, {"prompt": prompt, "ends": ENDS, "ids": ids, "models": models})


if __name__ == "__main__":
    write_architectures()
