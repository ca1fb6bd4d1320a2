"""Writes test/golden from other people's implementations. Run it by hand, after make_fixtures.py."""

import json
from pathlib import Path

from huggingface_hub import snapshot_download
from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

from golden_architectures import write_architectures
from golden_chat import write_chat
from golden_file import write_golden
from golden_fim import write_fim
from golden_model import write_model_golden
from golden_quants import write_quants
from llama_tools import convert
from mistral_vocabularies import SENTENCEPIECE_V3, TEKKEN
from paths import FIXTURES, GOLDEN
from prompts import LONG, LONGEST, MEDIUM, SHORT
from text_encoders import Encoder, hugging_face_encoder, mistral_encoder

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
MISTRAL_BOS = 1


def write_tokenizers(encoders: dict[str, Encoder]) -> None:
    corpus = json.loads((GOLDEN / "corpus.json").read_bytes())
    ids = {name: [encode(text) for text in corpus] for name, encode in encoders.items()}
    write_golden("tokenizers", ["tokenizers", "mistral-common", "sentencepiece", "tiktoken"], {"ids": ids})


def write_smollm2(folder: Path, encode: Encoder) -> None:
    gguf_path = FIXTURES / "smollm2-q8_0.gguf"
    convert(folder, gguf_path, "q8_0", "SmolLM2-135M-Instruct")
    prompts = {text: encode(text) for text in (SHORT, MEDIUM, LONGEST)}
    write_model_golden("smollm2", folder, gguf_path, prompts, steps=24)


def write_qwen2(encode: Encoder) -> None:
    prompts = {text: encode(text) for text in (SHORT, LONG)}
    for name in ("qwen2-q8_0", "qwen2-q4_k_m"):
        write_model_golden(name, FIXTURES / "qwen2", FIXTURES / f"{name}.gguf", prompts, steps=12)


def write_mistral_v3(encode: Encoder) -> None:
    prompts = {text: [MISTRAL_BOS, *encode(text)] for text in (SHORT, LONG)}
    write_model_golden("mistral-v3", FIXTURES / "mistral-v3", FIXTURES / "mistral-v3.gguf", prompts, steps=16)


def main() -> None:
    smollm2 = Path(snapshot_download(SMOLLM2, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"]))
    mistral = {"mistral-v3": MistralTokenizer.from_file(SENTENCEPIECE_V3), "tekken": MistralTokenizer.from_file(TEKKEN)}
    encoders = {
        "smollm2": hugging_face_encoder(smollm2),
        "qwen2": hugging_face_encoder(FIXTURES / "qwen2"),
        **{name: mistral_encoder(tokenizer) for name, tokenizer in mistral.items()},
    }
    write_tokenizers(encoders)
    write_fim(mistral)
    write_chat(smollm2)
    write_quants()
    write_architectures()
    write_smollm2(smollm2, encoders["smollm2"])
    write_qwen2(encoders["qwen2"])
    write_mistral_v3(encoders["mistral-v3"])


if __name__ == "__main__":
    main()
