"""quants.json: random blocks of each tensor type, and the weights that gguf-py reads from them."""

from base64 import b64encode

import numpy as np

from golden_file import write_golden
from llama_tools import gguf

WEIGHTS = 512
TYPES = "F16 BF16 Q8_0 Q4_0 Q5_0 Q4_K Q6_K Q4_1 Q5_1 Q2_K Q3_K Q5_K IQ4_NL IQ4_XS".split()


def write_quants() -> None:
    rng = np.random.default_rng(0)
    types = {name: sample(rng, gguf.GGMLQuantizationType[name]) for name in TYPES}
    write_golden("quants", ["llama.cpp source", "numpy"], {"types": types})


def sample(rng: np.random.Generator, kind: gguf.GGMLQuantizationType) -> dict[str, str]:
    block_weights, _ = gguf.GGML_QUANT_SIZES[kind]
    blocks = np.concatenate([finite_block(rng, kind) for _ in range(WEIGHTS // block_weights)])
    values = gguf.quants.dequantize(blocks, kind).astype("<f4")
    return {"bytes": b64encode(blocks.tobytes()).decode(), "values": b64encode(values.tobytes()).decode()}


def finite_block(rng: np.random.Generator, kind: gguf.GGMLQuantizationType) -> np.ndarray:
    """Draws again whenever random bits make a scale infinite or NaN, which needs no knowledge of the layout."""
    _, block_bytes = gguf.GGML_QUANT_SIZES[kind]
    while True:
        block = rng.integers(0, 256, block_bytes, dtype=np.uint8)
        with np.errstate(invalid="ignore"):
            if np.isfinite(gguf.quants.dequantize(block, kind)).all():
                return block
