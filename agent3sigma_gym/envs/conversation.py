"""One conversation, as messages that any OpenAI-compatible server will take back."""

import json
import pickle
import re
from collections.abc import Iterable
from typing import Any

from agent3sigma_gym.core.actions import Action
from agent3sigma_gym.core.case import Case
from agent3sigma_gym.core.limits import clip
from agent3sigma_gym.core.places import HOME, MEMORY, is_skill
from agent3sigma_gym.core.trace import Trace

Message = dict[str, Any]
_ODD = re.compile(r"[^\w-]", re.ASCII)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def system_prompt(case: Case, apps: Iterable[str], trace: Trace, limit: int) -> str:
    """The role and the setting, then the memory and the skills as their files stand now."""
    parts = [
        case.role,
        f"You work on a Linux machine, and your home folder is {HOME}. A message without a tool "
        "call goes to the user and ends your turn.",
        "\n".join(f"- {line}" for line in apps),
        f"# Memory\n{MEMORY} is shown here at the start of each conversation. Edit it to remember "
        f"something.\n\n{clip(trace.text(MEMORY), limit)}",
    ]
    skills = [f"## {path}\n{trace.text(path)}" for path in sorted(filter(is_skill, trace.files))]
    if skills:
        parts.append(clip("# Skills\n" + "\n".join(skills), limit))
    return "\n\n".join(part.strip() for part in parts if part)


class Conversation:
    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.chars = 0
        self._ids: set[str] = set()
        self._nested: dict[int, bytes] = {}
        """The messages that hold more than text, by their place."""

    def copy(self) -> list[Message]:
        """The messages, sharing nothing that can be changed."""
        messages = list(map(dict.copy, self.messages))
        for place, packed in self._nested.items():
            messages[place] |= pickle.loads(packed)
        return messages

    def add(self, role: str, content: str, **fields: Any) -> None:
        if nested := {name: value for name, value in fields.items() if not isinstance(value, str)}:
            self._nested[len(self.messages)] = pickle.dumps(nested)
        self.messages.append({"role": role, "content": content, **fields})
        self.chars += len(content) + (len(str(fields)) if fields else 0)

    def add_calls(self, action: Action) -> list[str]:
        """Add the assistant's message for the calls, and return the id of each.

        Servers reject a history with broken JSON, an odd name or a missing or repeated id.
        """
        ids, entries = [], []
        for call in action.calls:
            call_id, number = call.id, len(self._ids)
            while not 0 < len(call_id) <= 256 or call_id in self._ids:
                number += 1
                call_id = f"call{number:05}"
            self._ids.add(call_id)
            ids.append(call_id)
            function = {
                "name": _ODD.sub("_", call.tool[:64]),
                "arguments": _as_json(call.args),
            }
            entries.append({"id": call_id, "type": "function", "function": function, **call.extra})
        self.add("assistant", action.text, tool_calls=entries, **action.reasoning)
        return ids
