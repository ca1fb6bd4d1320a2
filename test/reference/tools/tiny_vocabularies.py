"""Mistral's real vocabularies, cut down to their first tokens."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from mistral_vocabularies import TEKKEN
from seeded_model import write_json

VOCABULARY = 2048
LATER_CONTROL_TOKENS = {32: "[ARGS]", 33: "[CALL_ID]", 34: "[THINK]", 35: "[/THINK]"}


def write_sentencepiece(folder: Path, source: Path) -> None:
    model = ModelProto.FromString(source.read_bytes())
    del model.pieces[VOCABULARY:]
    (folder / "tokenizer.model").write_bytes(model.SerializeToString())
    settings = {"add_bos_token": True, "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    write_json(folder / "tokenizer_config.json", settings)


def write_tekken(folder: Path, version: str) -> None:
    names = {token["rank"]: token["token_str"] for token in Tekkenizer.DEPRECATED_SPECIAL_TOKENS} | LATER_CONTROL_TOKENS
    control = [
        {"rank": rank, "token_str": names.get(rank, f"<SPECIAL_{rank}>"), "is_control": True}
        for rank in range(max(names) + 1)
    ]
    # As in the real file, there are more entries than the model uses.
    vocab = whole_tekken()["vocab"][:VOCABULARY]
    sizes = {"num_vocab_tokens": len(vocab), "default_vocab_size": VOCABULARY}
    config = whole_tekken()["config"] | sizes | {"version": version}
    write_json(folder / "tekken.json", {"config": config, "vocab": vocab, "special_tokens": control})


@cache
def whole_tekken() -> dict[str, Any]:
    return json.loads(TEKKEN.read_bytes())
