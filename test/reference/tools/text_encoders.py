"""Reference tokenizers, set up to add no BOS and to read a control token's spelling as plain text."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mistral_common.tokens.tokenizers.mistral import MistralTokenizer
from tokenizers import Tokenizer

Encoder = Callable[[str], list[int]]


def hugging_face_encoder(folder: Path) -> Encoder:
    definition = json.loads((folder / "tokenizer.json").read_bytes())
    tokenizer = Tokenizer.from_str(json.dumps(definition | {"added_tokens": []}))
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids


def mistral_encoder(tokenizer: MistralTokenizer) -> Encoder:
    """SentencePiece makes one exception: it matches its user-defined symbols, [REFERENCE_DOC_n], in any text."""
    return partial(tokenizer.instruct_tokenizer.tokenizer.encode, bos=False, eos=False)
