"""One tiny model of each Mistral architecture: a folder that transformers saved, and llama.cpp's GGUF of it.

Q8_0 holds their matrices exactly, so transformers on the folder is the reference for any GGUF of it. The exception
is tiny-ministral3, whose FP8 weights Q8_0 rounds. Run alone, this script takes a few seconds.
"""

import shutil
from pathlib import Path

from transformers import (
    Mamba2Config,
    Ministral3Config,
    Mistral3Config,
    MistralConfig,
    MixtralConfig,
    PixtralVisionConfig,
    PreTrainedConfig,
    logging,
)

from llama_tools import convert, program, quantize, run
from mistral_vocabularies import SENTENCEPIECE_V1, SENTENCEPIECE_V3
from paths import FIXTURES
from tiny_layouts import store_as_fp8, write_native, write_old_experts
from tiny_vocabularies import VOCABULARY, write_sentencepiece, write_tekken
from tiny_weights import save_seeded

# It warns that the trained context is not YaRN's factor times the original one.
logging.set_verbosity_error()
logging.disable_progress_bar()

DECODER = {
    "vocab_size": VOCABULARY,
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "max_position_embeddings": 32768,
}
MAMBA = {"vocab_size": VOCABULARY, "num_hidden_layers": 2, "hidden_size": 128, "num_heads": 8, "head_dim": 32}
# The original context is short, so that a test soon passes it.
YARN = {"rope_type": "yarn", "rope_theta": 1e6, "original_max_position_embeddings": 64, "beta_slow": 1.0, "mscale": 1.0}
LONG_DECODER = DECODER | {"head_dim": 32, "max_position_embeddings": 393216}

MINISTRAL3 = Ministral3Config(
    **LONG_DECODER,
    tie_word_embeddings=True,
    rope_parameters=YARN | {"factor": 16.0, "beta_fast": 32.0, "mscale_all_dim": 1.0, "llama_4_scaling_beta": 0.1},
)
VISION = PixtralVisionConfig(
    hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=1, image_size=16, patch_size=4
)

# With the SentencePiece model or the version of Tekken that each has.
MODELS: dict[str, tuple[PreTrainedConfig, Path | str]] = {
    # As wide as a block of the K types, to be quantized in every mix.
    "mistral": (
        MistralConfig(**DECODER | {"hidden_size": 256, "intermediate_size": 256}, sliding_window=24),
        SENTENCEPIECE_V1,
    ),
    "mixtral": (MixtralConfig(**DECODER), SENTENCEPIECE_V1),
    # Codestral Mamba's config gives these wrong ids.
    "mamba2": (Mamba2Config(**MAMBA, state_size=32, n_groups=1, bos_token_id=0, eos_token_id=0), SENTENCEPIECE_V3),
    "mamba2-groups": (Mamba2Config(**MAMBA, state_size=128, n_groups=4), SENTENCEPIECE_V3),
    "devstral": (MistralConfig(**DECODER, head_dim=32, sliding_window=None, rope_theta=1e9), "v13"),
    "ministral3": (Mistral3Config(text_config=MINISTRAL3, vision_config=VISION, tie_word_embeddings=True), "v13"),
    "devstral2": (
        Ministral3Config(
            **LONG_DECODER,
            rope_parameters=YARN | {"factor": 64.0, "beta_fast": 4.0, "mscale_all_dim": 0, "llama_4_scaling_beta": 0},
        ),
        "v13",
    ),
    # Six query heads to a key head.
    "codestral": (
        MistralConfig(**DECODER | {"num_attention_heads": 12}, head_dim=16, sliding_window=None, rope_theta=1e6),
        SENTENCEPIECE_V3,
    ),
}
NATIVE = ["ministral3", "devstral2"]
MIXES = ["Q2_K", "Q3_K_M", "Q5_K_M", "Q4_1", "Q5_1", "IQ4_NL", "IQ4_XS", "IQ3_S"]


def make_tiny_models() -> None:
    for seed, (name, (config, tokenizer)) in enumerate(MODELS.items(), start=10):
        folder = emptied(FIXTURES / f"tiny-{name}")
        save_seeded(folder, config, seed)
        if isinstance(tokenizer, Path):
            write_sentencepiece(folder, tokenizer)
        else:
            write_tekken(folder, tokenizer)
        if name == "ministral3":
            store_as_fp8(folder)
        convert(folder, folder.with_suffix(".gguf"), "q8_0", folder.name)

    # llama.cpp rounds the activations that meet any other type, and would be a blunt reference.
    convert(FIXTURES / "tiny-mamba2-groups", FIXTURES / "tiny-mamba2-groups-f32.gguf", "f32", "tiny-mamba2-groups")

    for name in NATIVE:
        folder = emptied(FIXTURES / f"tiny-{name}-native")
        write_native(FIXTURES / f"tiny-{name}", folder)
        convert(folder, folder.with_suffix(".gguf"), "q8_0", folder.name, "--mistral-format")

    # Left to choose, the converter keeps FP8.
    convert(FIXTURES / "tiny-ministral3", FIXTURES / "tiny-ministral3-fp8.gguf", "auto", "tiny-ministral3")
    for mix in MIXES:
        quantize(FIXTURES / "tiny-mistral.gguf", FIXTURES / f"tiny-mistral-{mix.lower()}.gguf", mix)
    whole = FIXTURES / "tiny-mixtral.gguf"
    run(program("llama-gguf-split"), "--split-max-tensors", "10", whole, whole.with_suffix(""))
    write_old_experts(whole, FIXTURES / "tiny-mixtral-old.gguf")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


if __name__ == "__main__":
    make_tiny_models()
