"""Writes seeded models with real vocabularies, and llama.cpp's GGUFs of them, to .cache/reference.

The files in test/golden describe these exact bytes: after a change here, run make_golden.py again.
"""

import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from deep_model import make_deep_model
from llama_tools import convert, quantize
from mistral_versions import make_sentencepiece_folders
from mistral_vocabularies import SENTENCEPIECE_V3, TEKKEN
from paths import FIXTURES
from qwen_tokenizer import write_qwen_tokenizer
from seeded_model import Config, write_json, write_model
from tiny_models import make_tiny_models

# The full shape of Qwen2.5-Coder-0.5B.
QWEN2: Config = {
    "architectures": ["Qwen2ForCausalLM"],
    "model_type": "qwen2",
    "num_hidden_layers": 24,
    "hidden_size": 896,
    "num_attention_heads": 14,
    "num_key_value_heads": 2,
    "intermediate_size": 4864,
    "hidden_act": "silu",
    "vocab_size": 151936,
    "tie_word_embeddings": True,
    "max_position_embeddings": 32768,
    "rope_theta": 1e6,
    "rms_norm_eps": 1e-6,
    "sliding_window": 32768,
    "use_sliding_window": False,
    "max_window_layers": 24,
    "bos_token_id": 151643,
    "eos_token_id": 151643,
    "torch_dtype": "bfloat16",
}

MISTRAL_V3: Config = {
    "architectures": ["MistralForCausalLM"],
    "model_type": "mistral",
    "num_hidden_layers": 2,
    "hidden_size": 256,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "head_dim": 64,  # Not hidden_size / num_attention_heads, as in Devstral and Ministral.
    "intermediate_size": 512,
    "hidden_act": "silu",
    "vocab_size": 32768,
    "tie_word_embeddings": False,
    "max_position_embeddings": 32768,
    "rope_theta": 1e6,
    "rms_norm_eps": 1e-5,
    "sliding_window": None,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "torch_dtype": "bfloat16",
}

MISTRAL_V3_TOKENIZER_CONFIG = {
    "add_bos_token": True,
    "add_eos_token": False,
    "bos_token": "<s>",
    "eos_token": "</s>",
    "unk_token": "<unk>",
    "tokenizer_class": "LlamaTokenizer",
}

# Only there to carry the vocabulary.
MISTRAL_TEKKEN: Config = MISTRAL_V3 | {
    "num_hidden_layers": 1,
    "hidden_size": 64,
    "vocab_size": 131072,
    "tie_word_embeddings": True,
}


def make_qwen2(scratch: Path) -> None:
    folder, unquantized = cleared(FIXTURES / "qwen2"), scratch / "qwen2-bf16.gguf"
    write_model(folder, QWEN2, seed=1)
    write_qwen_tokenizer(folder)
    convert(folder, unquantized, "bf16", "Qwen2.5-Coder-seeded")
    quantize(unquantized, FIXTURES / "qwen2-q8_0.gguf", "Q8_0")
    quantize(unquantized, FIXTURES / "qwen2-q4_k_m.gguf", "Q4_K_M")


def make_mistral_v3() -> None:
    folder = cleared(FIXTURES / "mistral-v3")
    write_model(folder, MISTRAL_V3, seed=2, shards=2)
    shutil.copyfile(SENTENCEPIECE_V3, folder / "tokenizer.model")
    write_json(folder / "tokenizer_config.json", MISTRAL_V3_TOKENIZER_CONFIG)
    convert(folder, FIXTURES / "mistral-v3.gguf", "q8_0", "Codestral-seeded")


def make_tekken() -> None:
    folder = cleared(FIXTURES / "tekken")
    write_model(folder, MISTRAL_TEKKEN, seed=3)
    shutil.copyfile(TEKKEN, folder / "tekken.json")
    convert(folder, FIXTURES / "tekken.gguf", "q8_0", "Tekken-seeded")


def cleared(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def main() -> None:
    FIXTURES.mkdir(parents=True, exist_ok=True)
    # Most steps use one core, so the small models are made beside the large one.
    with tempfile.TemporaryDirectory(dir=FIXTURES) as scratch, ProcessPoolExecutor(2) as pool:
        jobs = [
            pool.submit(make_qwen2, Path(scratch)),
            pool.submit(make_mistral_v3),
            pool.submit(make_tekken),
            pool.submit(make_sentencepiece_folders),
            pool.submit(make_tiny_models),
            pool.submit(make_deep_model),
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
