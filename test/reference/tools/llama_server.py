"""A llama-server of our own on the loopback interface."""

import json
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from llama_tools import program

HOST = "127.0.0.1"
START_TIMEOUT_SECONDS = 120


@dataclass
class LlamaServer:
    port: int
    slot_folder: Path

    def greedy(self, prompt: list[int], count: int) -> tuple[list[int], list[float]]:
        """The next `count` tokens, or up to EOS, and each one's lead in log-probability over the runner-up."""
        sampling = {"temperature": 0, "samplers": ["temperature"], "n_probs": 2}
        reply = self.request("/completion", {"prompt": prompt, "n_predict": count, "return_tokens": True, **sampling})
        steps = reply["completion_probabilities"]
        if [step["id"] for step in steps] != reply["tokens"]:
            raise RuntimeError("llama-server gives no probabilities for a part of a character: try another prompt")
        pairs = (step["top_logprobs"] for step in steps)
        return reply["tokens"], [best["logprob"] - second["logprob"] for best, second in pairs]

    def infill_prompt(self, prefix: str, suffix: str, files: list[dict[str, str]]) -> list[int]:
        """The ids that POST /infill gives the model."""
        extra = [{"filename": file["path"], "text": file["text"]} for file in files]
        body = {"input_prefix": prefix, "input_suffix": suffix, "input_extra": extra}
        reply = self.request("/infill", {**body, "n_predict": 1, "temperature": 0})
        # The reply has the prompt only as text, which need not tokenize back to the same ids.
        return self.cached_tokens()[: reply["tokens_evaluated"]]

    def cached_tokens(self) -> list[int]:
        self.request("/slots/0?action=save", {"filename": "slot.bin"})
        saved = (self.slot_folder / "slot.bin").read_bytes()
        header = struct.Struct("<3I")
        _magic, _version, count = header.unpack_from(saved)
        return list(struct.unpack_from(f"<{count}i", saved, header.size))

    def is_ready(self) -> bool:
        try:
            self.request("/health")
        except (ConnectionError, RuntimeError):
            return False
        return True

    def request(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        connection = HTTPConnection(HOST, self.port)
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None)
        with connection.getresponse() as response:
            reply = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {reply}")
        return reply


@contextmanager
def serve(model: Path) -> Iterator[LlamaServer]:
    with tempfile.TemporaryDirectory() as folder, open(Path(folder) / "log", "w") as log:
        server = LlamaServer(free_port(), Path(folder))
        command = [program("llama-server"), "--model", model, "--host", HOST, "--port", str(server.port)]
        # /infill drops the other files unless the context is larger than a batch (2048).
        command += ["--ctx-size", "4096", "--parallel", "1", "--no-cache-prompt", "--slot-save-path", folder]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                deadline = time.monotonic() + START_TIMEOUT_SECONDS
                while not server.is_ready():
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"llama-server did not start:\n{Path(log.name).read_text(errors='replace')}")
                    time.sleep(0.2)
                yield server
            finally:
                process.terminate()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]
