"""Writes a conversation with tools as plain turns, for a model that has no tools of its own."""

import json
import re
from typing import Any

from pydantic_core import to_json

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
    listed = "\n".join(to_json(tool["function"]).decode() for tool in tools)
    system = [_defuse(text_of(m["content"])) for m in messages if m["role"] == "system"]
    system.append(_GUIDE.format(tools=listed, form=_FORM))
    turns: list[Message] = [{"role": "system", "content": ["\n\n".join(system)]}]
    failed = set()
    for message in messages:
        role, content = message["role"], message.get("content")
        if role == "system":
            continue
        parts = _parts(content)
        for call in message.get("tool_calls") or ():
            parts.append(_call(call["function"]))
            if call["function"]["name"] == INVALID:
                failed.add(call.get("id"))
        if role == "tool":
            role, parts = "user", ["<tool_response>", *parts, "</tool_response>"]
            if message.get("tool_call_id") in failed:
                parts.append(f"Write a call in this form:\n{_FORM}")
        if turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += parts
        for name in REASONING_FIELDS:
            if name in message:
                turns[-1][name] = message[name]
    for turn in turns:
        parts = turn["content"]
        turn["content"] = parts_of(parts) if dict in map(type, parts) else "\n".join(parts)
    return turns


def _parts(content: object) -> list[Any]:
    """Text as strings, and images as they are."""
    if isinstance(content, str):
        return [_defuse(content)] if content else []
    return [_defuse(part["text"]) if "text" in part else part for part in parts_of(content)]


def _defuse(text: str) -> str:
    return _DELIMITER.sub("&lt;", text)


def _call(function: dict[str, Any]) -> str:
    arguments = function["arguments"]
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    call = f'{{"name": {json.dumps(function["name"])}, "arguments": {arguments or "{}"}}}'
    escaped = _DELIMITER.sub(r"\\u003c", call) if "<" in call else call
    return f"<tool_call>\n{escaped}\n</tool_call>"
