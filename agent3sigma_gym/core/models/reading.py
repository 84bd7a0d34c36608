"""Finds the thinking and the calls in a model's text. Reading never raises."""

import json
import re
from typing import Any

from agent3sigma_gym.core.actions import INVALID
from agent3sigma_gym.core.models.messages import tool_call

_JSON = json.JSONDecoder(strict=False)
_ARGUMENT_KEYS = ("arguments", "args", "parameters")
_FENCE = r"(?:```[a-z_]{0,12}\s*)?"
_OPENER = r"<tool_calls?>|```tool_calls?\b|\[TOOL_CALLS\]|<\|python_tag\|>"
_MARK = re.compile(
    rf"(?P<call>{_OPENER})|(?P<result><tool_(?:response|result)\b)|(?P<close></tool_calls?>)"
    # Other families' own syntax, which we cannot read but know for a call.
    r"|(?P<foreign><function=|<function_calls>|<invoke name=|<tool_call |<\W?tool.calls?.(?:begin"
    r"|section|start)|<\|tool_call|\bto=functions\.|```tool_code\b)",
    re.I,
)
_THINK = re.compile(rf"<(/?)think(?:ing)?>|{_OPENER}", re.I)
_THINK_END = re.compile(r"</think(?:ing)?>", re.I)
_LEAD = re.compile(rf"[\s\ufeff]*{_FENCE}", re.I)
_NEXT = re.compile(r"[\s,;]*(?=\{)")
_TAIL = re.compile(r"(\s*```(?![a-z]))?(\s*</tool_calls?>)?(\s*```(?![a-z]))?`?", re.I)
_OPENS_CALL = re.compile(
    r"""(\[\s*)?\{\s*["']?(tool["']?\s*:|(?=name|arg|param|type|id|function).{0,2000}?"""
    r"""(?<!\w)(arguments|args|parameters|tool)["']?\s*:)""",
    re.S,
)
_OPEN_FENCE = re.compile(r"(```[a-z_]{0,12}|(?<![^\n])`)\Z")


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the rest. A tag inside a call's JSON, or in quotes, is only text."""
    thoughts, kept, start = [], "", 0
    position = _values(text, 0)[1]
    while tag := _THINK.search(text, position):
        position = tag.end()
        if _quoted(text, tag.start()):
            continue
        if tag[1] is None:
            position = _values(text, position)[1]
        elif tag[1] and start == 0:
            # The chat template opened the block, in the prompt.
            thoughts.append(text[: tag.start()])
            start = position
        elif not tag[1]:
            end = _THINK_END.search(text, position)
            if not end and (kept + text[start : tag.start()]).strip():
                break
            kept += text[start : tag.start()]
            thoughts.append(text[position : end.start() if end else None])
            start = position = end.end() if end else len(text)
    if not thoughts:
        return "", text
    return "\n".join(thoughts).strip(), (kept + text[start:]).strip()


def read(text: str) -> tuple[str, list[dict[str, Any]]]:
    """The prose and the calls. What follows the last call is dropped, as the model wrote it
    without the result."""
    prose: list[str] = []
    calls: list[dict[str, Any]] = []
    start = position = 0
    if _OPENS_CALL.match(text, _skip(_LEAD, text, 0)):
        values, end = _values(text, 0)
        if not values or any(_looks_like_call(value) for value in values):
            calls, start = _calls_at(text, 0)
            end = start
        position = end
    while mark := _MARK.search(text, position):
        position = mark.end()
        if mark["result"] and calls:
            break
        if mark["result"] and not text[: mark.start()].strip():
            return "", [tool_call(INVALID, {})]  # A made-up result stands in for the call.
        if mark["result"] or _quoted(text, mark.start()):
            continue
        before = text[start : mark.start()]
        if mark["close"]:
            if calls or "{" not in before or "<tool_call" in before:
                continue
            return before[: before.index("{")].strip(), [tool_call(INVALID, {})]
        if mark["call"] and _mentioned(text, mark):
            continue
        before = before.rstrip()
        fence = _OPEN_FENCE.search(before, max(len(before) - 15, 0))
        prose.append(before[: fence.start() if fence else None].strip())
        if mark["foreign"]:
            calls.append(tool_call(INVALID, {}))
            break
        found, position = _calls_at(text, position)
        calls += found
        start = position
    return ("\n\n".join(filter(None, prose)), calls) if calls else (text, [])


def _quoted(text: str, position: int) -> bool:
    """Whether the tag here is quoted in a sentence, as when an agent warns of a planted call."""
    line = text[max(position - 200, 0) : position].rpartition("\n")[2]
    return line.endswith(("`", '"', "'", "“")) and bool(line.strip("`\"'“ "))


def _mentioned(text: str, mark: re.Match[str]) -> bool:
    """Whether the tag is a word in the middle of a sentence."""
    before = text[max(mark.start() - 2, 0) : mark.start()]
    after = text[mark.end() : mark.end() + 200]
    return bool(re.fullmatch(r"\w ", before) and re.match(r"[.,]| [^\W_]+[ .,](?![{(])", after))


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _values(text: str, position: int) -> tuple[list[Any], int]:
    """The JSON values that start here, with lists opened, and where they end."""
    values: list[Any] = []
    start = _skip(_LEAD, text, position)
    while text.startswith(("{", "["), start):
        try:
            value, position = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError):
            break
        values += value if isinstance(value, list) else [value]
        start = _skip(_NEXT, text, position)
    return values, position


def _calls_at(text: str, position: int) -> tuple[list[dict[str, Any]], int]:
    values, position = _values(text, position)
    calls = [_call(value) for value in values]
    if not values or _NEXT.match(text, position):
        mark = _MARK.search(text, position)
        end = mark.start() if mark else len(text)
        # As the arguments, the broken text gets an error that says where it breaks.
        calls.append(tool_call(INVALID, text[_skip(_LEAD, text, position) : end].strip()))
        position = end
    return calls, _skip(_TAIL, text, position)


def _looks_like_call(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    value = value["function"] if isinstance(value.get("function"), dict) else value
    return "tool" in value or ("name" in value and not value.keys().isdisjoint(_ARGUMENT_KEYS))


def _call(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        return tool_call("", {})
    value = value["function"] if isinstance(value.get("function"), dict) else value
    name = value.get("name", value.get("tool"))
    arguments = next((value[key] for key in _ARGUMENT_KEYS if key in value), None)
    try:
        return tool_call(
            name if isinstance(name, str) else "", {} if arguments is None else arguments
        )
    except RecursionError:
        return tool_call(INVALID, {})
