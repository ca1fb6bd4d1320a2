"""chat.json: the ids that mistral-common and transformers give for texts, gaps and conversations in each format.

The ids would fill megabytes, so the file holds a digest of each list.
"""

import hashlib
import json
from pathlib import Path
from random import Random
from typing import Any

from mistral_common.protocol.fim.request import FIMRequest
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.tokens.tokenizers.mistral import MistralTokenizer
from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

from golden_file import write_golden
from mistral_versions import LATER_TOKENS, SENTENCEPIECE, load_tokenizer
from paths import FIXTURES, LLAMA_CPP_SOURCE
from random_conversations import Conversation, random_conversations, random_text

TEMPLATES = LLAMA_CPP_SOURCE / "models/templates"
# How many of the groups of conversations a version can express.
GROUPS_OF = {"v1": 1, "v3": 2, "v7": 3, "v11": 3, "v13": 4}
QUESTION = [{"role": "user", "content": "Why?"}]


def write_chat(smollm2: Path) -> None:
    random = Random(7)
    gaps = [[random_text(random), random_text(random)] for _ in range(57)]
    # Tekken cuts these suffixes differently from a text that starts with them.
    gaps += [["def f", "(self):"], ["x = a", "_name"], ["cd ", "/x"]]
    groups = random_conversations()
    digests: dict[str, dict[str, list[str]]] = {}

    for name in [*SENTENCEPIECE, *LATER_TOKENS]:
        tokenizer = load_tokenizer(name)
        encode = tokenizer.instruct_tokenizer.tokenizer.encode
        ids = {"text": [encode(prefix + suffix, bos=False, eos=False) for prefix, suffix in gaps]}
        if name != "v1":
            requests = [FIMRequest(prompt=prefix, suffix=suffix) for prefix, suffix in gaps]
            ids["fim"] = [tokenizer.encode_fim(request).tokens for request in requests]
        for group in list(groups)[: GROUPS_OF[name.removesuffix("-tekken")]]:
            ids[group] = [mistral_ids(tokenizer, conversation) for conversation in groups[group]]
        digests[name] = {kind: [digest(each) for each in lists] for kind, lists in ids.items()}

    # AutoTokenizer would replace SmolLM2's rules for splitting text with GPT-2's.
    qwen, smol = map(PreTrainedTokenizerFast.from_pretrained, [FIXTURES / "qwen2", smollm2])
    qwen.chat_template = (TEMPLATES / "Qwen-Qwen2.5-7B-Instruct.jinja").read_text()
    for name, chat_ml, count in [("qwen", qwen, 4), ("smollm2", smol, 1)]:
        digests[name] = {
            group: [digest(chat_ml_ids(chat_ml, conversation)) for conversation in groups[group]]
            for group in list(groups)[:count]
        }

    content = {
        "laterTokens": {name: {str(rank): each[rank] for rank in each} for name, each in LATER_TOKENS.items()},
        "defaultPrompts": default_prompts(qwen),
        "gaps": gaps,
        # As text in a list, which puts each on one line.
        "conversations": {group: [[json.dumps(each)] for each in groups[group]] for group in groups},
        "digests": digests,
    }
    write_golden("chat", ["mistral-common", "transformers", "llama.cpp source"], content)


def digest(ids: list[int]) -> str:
    return hashlib.sha256(",".join(map(str, ids)).encode()).hexdigest()[:8]


def openai_message(message: dict[str, Any]) -> dict[str, Any]:
    converted = {"role": message["role"], "content": message["text"]}
    if "callId" in message:
        converted["tool_call_id"] = message["callId"]
    if "calls" in message:
        converted["tool_calls"] = [
            {"id": call["id"], "function": {"name": call["name"], "arguments": call["arguments"]}}
            for call in message["calls"]
        ]
    return converted


def openai_tools(conversation: Conversation) -> list[dict[str, Any]] | None:
    return [{"type": "function", "function": tool} for tool in conversation["tools"]] or None


def mistral_ids(tokenizer: MistralTokenizer, conversation: Conversation) -> list[int]:
    messages = [openai_message(message) for message in conversation["messages"]]
    for converted, message in zip(messages, conversation["messages"], strict=True):
        if "reasoning" in message:
            converted["content"] = [
                {"type": "thinking", "thinking": message["reasoning"]},
                {"type": "text", "text": message["text"]},
            ]
    request = ChatCompletionRequest(messages=messages, tools=openai_tools(conversation))
    return tokenizer.encode_chat_completion(request).tokens


def chat_ml_ids(tokenizer: PreTrainedTokenizerBase, conversation: Conversation) -> list[int]:
    """The template leaves it to its caller to parse the arguments, and to put results in the order of their calls."""
    results = {message["callId"]: message for message in conversation["messages"] if message["role"] == "tool"}
    messages = []
    for message in conversation["messages"]:
        if message["role"] != "tool":
            messages += map(openai_message, [message, *(results[call["id"]] for call in message.get("calls", []))])
    for call in (call for message in messages for call in message.get("tool_calls", [])):
        call["function"]["arguments"] = parsed(call["function"]["arguments"] or "{}")
    tools = openai_tools(conversation)
    return tokenizer.apply_chat_template(messages, tools=tools, add_generation_prompt=True, return_dict=False)


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return text


def default_prompts(renderer: PreTrainedTokenizerBase) -> dict[str, str]:
    """A question with no system prompt: transformers renders the default one, and mistral-common encodes both."""
    tokenizer, digests = load_tokenizer("v13-tekken"), {}
    for name in ["mistralai-Ministral-3-14B-Reasoning-2512", "unsloth-mistral-Devstral-Small-2507"]:
        template = (TEMPLATES / f"{name}.jinja").read_text()
        rendered = renderer.apply_chat_template(QUESTION, chat_template=template, tokenize=False)
        system = rendered.split("[SYSTEM_PROMPT]")[1].split("[/SYSTEM_PROMPT]")[0]
        chunks = [
            {"type": "thinking", "thinking": part} if i % 2 else {"type": "text", "text": part}
            for i, part in enumerate(system.replace("[/THINK]", "[THINK]").split("[THINK]"))
        ]
        request = ChatCompletionRequest(messages=[{"role": "system", "content": chunks}, *QUESTION])
        digests[name] = digest(tokenizer.encode_chat_completion(request).tokens)
    return digests
