"""Shows that an engine's likely mistakes move the seeded models' logits far more than rounding does.

Run it by hand, after make_fixtures.py. Each figure is the root mean square of the change in the logits at the last
position of a short and of a long prompt, relative to their standard deviation. Unrelated logits would give 1.41.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mistral_common.tokens.tokenizers.mistral import MistralTokenizer
from transformers import PreTrainedModel

import float_model
from llama_tools import gguf
from mistral_vocabularies import SENTENCEPIECE_V3
from paths import FIXTURES
from prompts import LONG, SHORT
from text_encoders import Encoder, hugging_face_encoder, mistral_encoder

Change = Callable[[PreTrainedModel], None]


def pair_adjacent_rows(model: PreTrainedModel) -> None:
    heads = {"q_proj": model.config.num_attention_heads, "k_proj": model.config.num_key_value_heads}
    for name, parameter in model.named_parameters():
        if count := heads.get(name.split(".")[-2]):
            parameter.copy_(float_model.to_half_split(parameter, count))


def use_default_theta(model: PreTrainedModel) -> None:
    model.model.rotary_emb.inv_freq.pow_(4 / 6)  # From powers of 1e6 to powers of 1e4.


def fill(suffix: str, value: float, model: PreTrainedModel) -> None:
    for name, parameter in model.named_parameters():
        if name.endswith(suffix):
            parameter.fill_(value)


def round_as(gguf_name: str, model: PreTrainedModel) -> None:
    float_model.replace_weights(model, gguf.GGUFReader(FIXTURES / gguf_name))


MISTAKES: dict[str, Change] = {
    "wrong RoPE pairing": pair_adjacent_rows,
    "wrong RoPE theta": use_default_theta,
    "no layer norm weights": partial(fill, "layernorm.weight", 1),
    "no attention in layer 1": partial(fill, "layers.1.self_attn.o_proj.weight", 0),
}
DROPPED_BIASES: dict[str, Change] = {f"no {part} bias": partial(fill, f"{part}_proj.bias", 0) for part in "qkv"}


def measure(folder: Path, encode: Encoder, gguf_names: list[str], mistakes: dict[str, Change]) -> None:
    prompts = [encode(SHORT), encode(LONG)]
    model = float_model.load(folder)
    originals = [float_model.next_logits(model, prompt) for prompt in prompts]
    changes = {name: partial(round_as, name) for name in gguf_names} | mistakes
    for label, change in changes.items():
        model = float_model.load(folder)
        change(model)
        errors = [
            (float_model.next_logits(model, prompt) - original).square().mean().sqrt() / original.std()
            for prompt, original in zip(prompts, originals)
        ]
        print(f"{folder.name:12}{label:26}", *(f"{error:.3f}" for error in errors))


def main() -> None:
    qwen2, mistral = FIXTURES / "qwen2", FIXTURES / "mistral-v3"
    measure(qwen2, hugging_face_encoder(qwen2), ["qwen2-q8_0.gguf", "qwen2-q4_k_m.gguf"], MISTAKES | DROPPED_BIASES)
    measure(mistral, mistral_encoder(MistralTokenizer.from_file(SENTENCEPIECE_V3)), ["mistral-v3.gguf"], MISTAKES)


if __name__ == "__main__":
    main()
