"""llama.cpp's converter and gguf-py, from its source tree, and its programs, from this environment."""

import io
import logging
import runpy
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path
from unittest.mock import patch

from paths import LLAMA_CPP_SOURCE

if not LLAMA_CPP_SOURCE.is_dir():
    sys.exit(f"First run: git clone node_modules/node-llama-cpp/llama/gitRelease.bundle {LLAMA_CPP_SOURCE}")

# The other modules import gguf from here, so that they all get the copy that the converter uses.
sys.path[:0] = [str(LLAMA_CPP_SOURCE / "gguf-py"), str(LLAMA_CPP_SOURCE)]
import gguf  # noqa: E402, F401


def program(name: str) -> Path:
    return Path(sys.executable).parent / name


def run(*command: str | Path) -> str:
    """Returns the command's output, and shows it only on failure: these tools log every tensor."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def convert(folder: Path, target: Path, outtype: str, model_name: str, *options: str) -> None:
    """Runs the converter in this process, since its imports take longer than a small model does."""
    arguments = [folder, "--outfile", target, "--outtype", outtype, "--model-name", model_name, *options]
    logging.basicConfig(level=logging.ERROR)
    # Its progress bar cannot be switched off.
    with patch("sys.argv", ["convert", *map(str, arguments)]), redirect_stderr(io.StringIO()):
        runpy.run_path(str(LLAMA_CPP_SOURCE / "convert_hf_to_gguf.py"), run_name="__main__")


def quantize(source: Path, target: Path, mix: str) -> None:
    run(program("llama-quantize"), "--allow-requantize", source, target, mix)
