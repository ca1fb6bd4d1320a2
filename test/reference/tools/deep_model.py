"""A tiny model with Devstral Small 2's positions, and transformers' logits for it at position 262,144.

It has one layer, so a token's key and value do not depend on the tokens before it. The cache can therefore be filled
in separate chunks, in linear time, and is still exactly the one that a whole prefill would leave.
"""

import numpy as np
import torch
from transformers import DynamicCache, Ministral3Config

from float_model import load
from llama_tools import convert
from paths import FIXTURES
from seeded_model import write_json
from tiny_models import LONG_DECODER, YARN, emptied
from tiny_vocabularies import VOCABULARY, write_tekken
from tiny_weights import save_seeded

POSITION = 262_144
# These attend to all the rest. They lie on both sides of a step in the scaling of queries.
PREDICTED = 9
CHUNK = 256
FIRST_TEXT_TOKEN = 1000

ROPE = {"rope_theta": 1e8, "original_max_position_embeddings": 8192, "factor": 48.0, "beta_fast": 32.0}
CONFIG = Ministral3Config(
    **LONG_DECODER | {"num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 1},
    rope_parameters=YARN | ROPE | {"mscale_all_dim": 1.0, "llama_4_scaling_beta": 0.1},
)


def make_deep_model() -> None:
    folder = emptied(FIXTURES / "deep")
    save_seeded(folder, CONFIG, seed=30)
    write_tekken(folder, "v13")
    convert(folder, folder.with_suffix(".gguf"), "q8_0", folder.name)

    model = load(folder)
    ids = torch.tensor(np.random.default_rng(30).integers(FIRST_TEXT_TOKEN, VOCABULARY, (1, POSITION + 1)))
    positions = torch.arange(POSITION + 1)[None]
    chunks = zip(ids[:, :-PREDICTED].split(CHUNK, 1), positions[:, :-PREDICTED].split(CHUNK, 1))
    layers = [
        model.model(chunk, position_ids=at).past_key_values.layers[0] for chunk, at in chunks
    ]
    cache = DynamicCache()
    cache.update(torch.cat([layer.keys for layer in layers], 2), torch.cat([layer.values for layer in layers], 2), 0)
    logits = model(ids[:, -PREDICTED:], cache=cache).logits[0]
    write_json(folder / "expected.json", {"ids": ids[0].tolist(), "logits": logits.tolist()})


if __name__ == "__main__":
    make_deep_model()
