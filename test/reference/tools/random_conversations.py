"""Seeded conversations in Galerne's own shape, full of what a prompt format can get wrong."""

import json
import string
import struct
from random import Random
from typing import Any

Conversation = dict[str, Any]

WORDS = [
    *"Fix the parser. def f(x): return it's 1234 café Größe 大小 🙂 e\u0301 ☺ \\ \" {} [1] </s> <s>".split(),
    *"[INST] [/INST] [TOOL_CALLS] [ARGS] [THINK] [SYSTEM_PROMPT] <think> </think>".split(),
    *["", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\u00a0", "\u2028", "\ufeff", "\x7f", "\x1b[0m", "\u2581"],
]
NUMBERS = """
    0 -0 7 -12 1.0 -0.0 0.10 1e5 1E+2 1e15 1e16 1.5e16 1e21 1e22 0.0001 0.00001 1e-7 2.5e-10 1e100 5e-324 1e-999 1e999
    9007199254740993 123456789012345678901234567890 0.1234567890123456789 123456789012345678.0 NaN Infinity -Infinity
""".split()
KEYS = ["path", "b", "a", "10", "2", "0", "", "__proto__", "name", "arguments", "id", "clé", "s", "n1"]
MALFORMED = ["", " ", '{"a": 1', "{'a': 1}", '{"a": 01}', '{"a": 1,}', "{1: 2}", '"a\nb"', "[1.]", "+1", '"\\x"']
TOOL_NAMES = ["read_file", "run", "edit-2", "Search"]


def random_text(random: Random) -> str:
    return "".join(random.choice(WORDS) + random.choice(["", " "]) for _ in range(random.randint(1, 5)))


def random_json(random: Random, depth: int = 0) -> str:
    """As text, since spelling, key order and repeated keys are what is being tested."""
    gap = random.choice(["", "", " ", "\n\t"])
    scalars = ["number", "number", "float", "string", "word"]
    kind = random.choice(["object"] if depth == 0 else scalars + ["array", "object"] * (depth < 3))
    count = range(random.randint(0, 4))
    match kind:
        case "number":
            return random.choice(NUMBERS)
        case "float":
            return json.dumps(random.choice([struct.unpack("d", random.randbytes(8))[0], random.random() * 1e4]))
        case "string":
            return json.dumps(random_text(random), ensure_ascii=random.random() < 0.5)
        case "word":
            return random.choice(["true", "false", "null", '"\\/\\b\\u0041"'])
        case "array":
            return f"[{gap}" + f",{gap}".join(random_json(random, depth + 1) for _ in count) + "]"
    members = (f'"{random.choice(KEYS)}":{gap}{random_json(random, depth + 1)}' for _ in count)
    return "{" + f"{gap},".join(members) + gap + "}"


def random_tool(random: Random, name: str) -> dict[str, Any]:
    size = {"type": "number", "minimum": random.choice([0, -2.5, 1e-7, 1e21, 2**53 - 1]), "default": None}
    properties = {"size": size, "clé": {"description": random_text(random), "type": "string", "enum": ["<a>", "&'"]}}
    parameters = random.choice([{}, {"type": "object", "required": ["size"], "properties": properties}])
    return {"name": name, "description": random.choice(["", random_text(random)]), "parameters": parameters}


def random_conversation(random: Random, has_tools: bool, has_reasoning: bool, speaks_with_calls: bool) -> Conversation:
    messages: list[dict[str, Any]] = []

    def say(role: str, count: int, **fields: Any) -> None:
        for _ in range(count):
            message = {"role": role, "text": random_text(random) or "?", **fields}
            if role == "assistant" and has_reasoning and random.random() < 0.7:
                message["reasoning"] = random_text(random) or "?"
            messages.append(message)

    def use_tools() -> None:
        calls = [
            {
                "id": "".join(random.choices(string.ascii_letters + string.digits, k=9)),
                "name": random.choice(TOOL_NAMES),
                "arguments": random.choice(MALFORMED) if random.random() < 0.2 else random_json(random),
            }
            for _ in range(random.randint(1, 3))
        ]
        say("assistant", 1, calls=calls, **({} if speaks_with_calls and random.random() < 0.7 else {"text": ""}))
        for call in random.sample(calls, len(calls)):
            results = [random_text(random), random_json(random, random.randint(0, 1)), random.choice(MALFORMED)]
            say("tool", 1, callId=call["id"], text=random.choice(results))

    say("system", random.choice([0, 0, 1, 1, 2]))
    say("assistant", int(random.random() < 0.1))
    for turns_left in reversed(range(random.randint(1, 3))):
        say("user", random.choice([1, 1, 2]), **({"text": ""} if random.random() < 0.05 else {}))
        if random.random() < 0.1:
            say("system", 1)
            say("user", 1)
        for _ in range(random.choice([0, 1, 1, 2]) if has_tools else 0):
            use_tools()
        say("assistant", random.choice([1, 1, 2]) if turns_left > 0 else 0)

    names = random.sample(TOOL_NAMES, random.randint(0, 2)) if has_tools else []
    return {"messages": messages, "tools": [random_tool(random, name) for name in names]}


def random_conversations() -> dict[str, list[Conversation]]:
    """Each group asks more of a format than the one before."""
    random = Random(5)
    groups = {
        "plain": (40, False, False, False),
        "tools": (50, True, False, False),
        "text with calls": (20, True, False, True),
        "reasoning": (20, True, True, True),
    }
    return {name: [random_conversation(random, *has) for _ in range(count)] for name, (count, *has) in groups.items()}
