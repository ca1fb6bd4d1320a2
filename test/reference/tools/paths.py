"""Where the scripts read and write."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
LLAMA_CPP_SOURCE = ROOT / ".cache/llama.cpp"
FIXTURES = ROOT / ".cache/reference"
GOLDEN = ROOT / "test/golden"
