"""Reads the parts of messages in the OpenAI chat format."""

import json
from collections.abc import Iterable
from typing import Any

Message = dict[str, Any]
Tool = dict[str, Any]


def parts_of(content: object) -> list[dict[str, Any]]:
    items = content if isinstance(content, list) else [content]
    return [
        item if isinstance(item, dict) else {"type": "text", "text": str(item)}
        for item in items
        if item
    ]


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text") or part.get("refusal") or "") for part in parts_of(content))


def written(message: Message) -> str:
    """The text and the calls' arguments: what any chat template shows to a model."""
    text = text_of(message.get("content"))
    for call in message.get("tool_calls") or ():
        text += f" {call['function']['arguments']}"
    return text


def count_images(messages: Iterable[Message]) -> int:
    lists = (message["content"] for message in messages if isinstance(message.get("content"), list))
    return sum(part.get("type") == "image_url" for parts in lists for part in parts_of(parts))


def tool_call(name: str, arguments: object) -> dict[str, Any]:
    """A call without an id, which the environment supplies."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return {"id": "", "type": "function", "function": {"name": name, "arguments": text}}
