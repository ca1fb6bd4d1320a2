"""mistral-common's tokenizer for each version of the prompt format, and the files that tests of those need."""

import json
import shutil
import tempfile
from pathlib import Path

from mistral_common.integrations.chat_templates.chat_templates import convert_tokenizer_to_chat_template
from mistral_common.protocol.instruct.validator import ValidationMode
from mistral_common.tokens.tokenizers.mistral import MistralTokenizer
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

from mistral_vocabularies import DATA, SENTENCEPIECE_V1, SENTENCEPIECE_V3, TEKKEN
from paths import FIXTURES

SENTENCEPIECE = {
    "v1": SENTENCEPIECE_V1,
    "v3": SENTENCEPIECE_V3,
    "v7": DATA / "mistral_instruct_tokenizer_241114.model.v7",
}

# No Tekken file after v3 ships with mistral-common. These are the v3 file with the version's own control tokens.
CALL_TOKENS = {32: "[ARGS]", 33: "[CALL_ID]"}
LATER_TOKENS = {
    "v3-tekken": {},
    "v7-tekken": {},
    "v11-tekken": CALL_TOKENS,
    "v13-tekken": CALL_TOKENS | {34: "[THINK]", 35: "[/THINK]"},
}


def load_tokenizer(name: str) -> MistralTokenizer:
    if name in SENTENCEPIECE:
        return MistralTokenizer.from_file(SENTENCEPIECE[name], ValidationMode.agnostic)
    definition = json.loads(TEKKEN.read_bytes())
    spellings = {token["rank"]: token["token_str"] for token in Tekkenizer.DEPRECATED_SPECIAL_TOKENS}
    spellings |= LATER_TOKENS[name]
    definition["config"]["version"] = name.removesuffix("-tekken")
    definition["special_tokens"] = [
        {"rank": rank, "token_str": spellings.get(rank, f"<SPECIAL_{rank}>"), "is_control": True}
        for rank in range(max(spellings) + 1)
    ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tekken.json")).write_text(json.dumps(definition))
        return MistralTokenizer.from_file(path, ValidationMode.agnostic)


def make_sentencepiece_folders() -> None:
    """Each has a vocabulary, and the template that mistral-common writes for it."""
    for name, source in SENTENCEPIECE.items():
        folder = FIXTURES / f"sentencepiece-{name}"
        folder.mkdir(exist_ok=True)
        shutil.copyfile(source, folder / "tokenizer.model")
        (folder / "chat_template.jinja").write_text(convert_tokenizer_to_chat_template(source))
