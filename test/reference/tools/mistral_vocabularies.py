"""The vocabulary files that ship inside mistral-common."""

from pathlib import Path

import mistral_common

DATA = Path(mistral_common.__file__).parent / "data"
SENTENCEPIECE_V1 = DATA / "tokenizer.model.v1"
SENTENCEPIECE_V3 = DATA / "mistral_instruct_tokenizer_240323.model.v3"
TEKKEN = DATA / "tekken_240718.json"
