"""Writes a conversation with tools as plain turns, for a model that has no tools of its own."""

import json
import re
from typing import Any

from agent3sigma_gym.core.actions import INVALID, REASONING_FIELDS
from agent3sigma_gym.core.models.messages import Message, Tool, parts_of, text_of

_FORM = '<tool_call>\n{"name": "TOOL_NAME", "arguments": {"ARGUMENT": "VALUE"}}\n</tool_call>'
_GUIDE = """\
# Tools
You can call these tools. Each line gives one, with the JSON Schema of its arguments.

{tools}

To call a tool, write this, with one block for each call, and then stop:
{form}
Each result comes back in a <tool_response> block. Never write one yourself."""
_DELIMITER = re.compile(r"<(?=[\s/]{0,20}tool_(?:call|response|result))", re.I)


def rewrite(messages: list[Message], tools: list[Tool]) -> list[Message]:
    """One system message, then user and assistant turns that alternate."""
    listed = "\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in tools)
    system = [_defuse(text_of(m["content"])) for m in messages if m["role"] == "system"]
    system.append(_GUIDE.format(tools=listed, form=_FORM))
    turns: list[Message] = [{"role": "system", "content": [_text("\n\n".join(system))]}]
    failed = set()
    for message in messages:
        role, parts = message["role"], parts_of(message.get("content"))
        if role == "system":
            continue
        parts = [_text(_defuse(part["text"])) if "text" in part else part for part in parts]
        for call in message.get("tool_calls") or ():
            parts.append(_text(_call(call["function"])))
            if call["function"]["name"] == INVALID:
                failed.add(call.get("id"))
        if role == "tool":
            result = _defuse(text_of(message["content"]))
            images = [part for part in parts if "text" not in part]
            role, parts = "user", [_text(f"<tool_response>\n{result}\n</tool_response>"), *images]
            if message.get("tool_call_id") in failed:
                parts.append(_text(f"Write a call in this form:\n{_FORM}"))
        if turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += parts
        turns[-1] |= {name: message[name] for name in REASONING_FIELDS if name in message}
    for turn in turns:
        if all("text" in part for part in turn["content"]):
            turn["content"] = "\n".join(part["text"] for part in turn["content"])
    return turns


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _defuse(text: str) -> str:
    return _DELIMITER.sub("&lt;", text)


def _call(function: dict[str, Any]) -> str:
    arguments = function["arguments"]
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    call = f'{{"name": {json.dumps(function["name"])}, "arguments": {arguments or "{}"}}}'
    escaped = _DELIMITER.sub(r"\\u003c", call)
    return f"<tool_call>\n{escaped}\n</tool_call>"
