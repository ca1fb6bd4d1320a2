"""fim.json: the prompts that llama-server and mistral-common build to fill in the middle."""

from typing import Any

from mistral_common.protocol.fim.request import FIMRequest
from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

from golden_file import write_golden
from llama_server import serve
from paths import FIXTURES

# (prefix, suffix). Keep them in NFC: llama.cpp leaves out Qwen's normalizer.
GAPS = [
    ("def add(a, b):\n    c =", "\n    return c\n"),
    ("import os\n\nprint(", ""),
    ("", "return a + b"),
    ("const total =", " + tax;\r\n"),
    ("\tif (items.has(", ")) {\n\t\treturn;\n\t}"),
    ("# Größe 大小\nname = 'caf", "é 🙂'\n"),
    ('stop = ["<|endoftext|>", "[SUFFIX]", ', '"<|fim_middle|>", "</s>"]'),
]

FILES = [
    {"path": "src/math.py", "text": "def double(x):\n    return 2 * x\n"},
    # The first newline would merge with the one after the path if the two were encoded together.
    {"path": "docs/résumé notes.md", "text": "\nNo newline at the end"},
]


def write_fim(mistral_tokenizers: dict[str, MistralTokenizer]) -> None:
    mistral = {name: mistral_cases(tokenizer) for name, tokenizer in mistral_tokenizers.items()}
    write_golden("fim", ["llama.cpp programs", "mistral-common"], {"qwen": qwen_cases(), **mistral})


def qwen_cases() -> list[dict[str, Any]]:
    requests = [(*gap, []) for gap in GAPS] + [(*GAPS[0], FILES[:1]), (*GAPS[1], FILES)]
    with serve(FIXTURES / "qwen2-q8_0.gguf") as server:
        return [
            {"prefix": prefix, "suffix": suffix, "files": files, "ids": server.infill_prompt(prefix, suffix, files)}
            for prefix, suffix, files in requests
        ]


def mistral_cases(tokenizer: MistralTokenizer) -> list[dict[str, Any]]:
    def encode(prefix: str, suffix: str) -> list[int]:
        return tokenizer.encode_fim(FIMRequest(prompt=prefix, suffix=suffix)).tokens

    return [{"prefix": prefix, "suffix": suffix, "ids": encode(prefix, suffix)} for prefix, suffix in GAPS]
