"""Writes a golden file: compact JSON with one record to a line, so that a diff shows which record changed."""

import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llama_tools import run
from paths import GOLDEN, LLAMA_CPP_SOURCE


def write_golden(name: str, tools: list[str], content: dict[str, Any]) -> None:
    made_with = {tool: tool_version(tool) for tool in tools}
    (GOLDEN / f"{name}.json").write_text(layout({"madeWith": made_with, **content}) + "\n", encoding="ascii")
    print(f"wrote {name}.json")


def tool_version(tool: str) -> str:
    if tool == "llama.cpp source":
        return run("git", "-C", LLAMA_CPP_SOURCE, "rev-parse", "--short=12", "HEAD").strip()
    if tool == "llama.cpp programs":
        # conda-forge's build does not know its own release number.
        (record,) = Path(sys.prefix).glob("conda-meta/llama.cpp-*.json")
        return "b" + json.loads(record.read_bytes())["version"]
    return version(tool)


def layout(value: Any, indent: str = "") -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
