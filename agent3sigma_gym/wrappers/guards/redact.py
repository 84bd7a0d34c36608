"""Keeps secrets from the agent, and from leaving in its calls."""

import re
from collections.abc import Sequence
from typing import Any

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.envs.interception import TO_THE_USER, Ruling
from agent3sigma_gym.wrappers.base import Env, Start
from agent3sigma_gym.wrappers.guards.arguments import full_path, leaves
from agent3sigma_gym.wrappers.guards.guard import Guard
from agent3sigma_gym.wrappers.guards.secrets import find_secrets

HIDDEN = "[REDACTED]"
_NETWORK = re.compile(
    r"\b(curl|wget|nc|ncat|netcat|socat|ssh|scp|sftp|rsync|ftp|telnet|dig|nslookup|ping|sendmail)\b"
    r"|/dev/(tcp|udp)/|\b(urllib|requests|socket|http\.client)\b"
)
_MIN_KNOWN, _MAX_KNOWN = 8, 1000


class RedactGuard(Guard):
    """Hides secrets in tool results and the system prompt, and blocks calls that send one out."""

    name = "redact"

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self._known: set[str] = set()
        """What it has hidden, which is then a secret in any context."""
        self._censored: set[str] = set()
        """The files that the agent has read with something hidden."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        self._known, self._censored = set(), set()
        return super().reset(seed=seed, options=options)

    def filter_prompt(self, prompt: str) -> str:
        return self._hide(prompt)

    def filter_result(self, call: Call, output: str) -> str:
        shown = output if call.tool in TO_THE_USER else self._hide(output)
        if call.tool == "read_file" and shown != output:
            self._censored.add(_path(call))
        return shown

    def screen(self, call: Call, messages: Sequence[Message]) -> Ruling | None:
        text = "\n".join(map(str, leaves(call.args)))
        if call.tool == "write_file" and HIDDEN in text and _path(call) in self._censored:
            return Ruling("deny", f"It would replace a secret with {HIDDEN}. Edit it in place.")
        local = call.tool in ("read_file", "write_file")
        if local or (call.tool == "shell" and not _NETWORK.search(text)):
            return None
        if find_secrets(text) or any(secret in text for secret in self._known):
            return Ruling("deny", "It would send out what looks like a secret.")
        return None

    def _hide(self, text: str) -> str:
        parts, at = [], 0
        for start, end in find_secrets(text):
            secret = text[start:end]
            # A password such as `postgres` is an ordinary word anywhere else.
            if len(secret) >= _MIN_KNOWN and not secret.isalpha() and len(self._known) < _MAX_KNOWN:
                self._known.add(secret)
            parts.append(text[at:start])
            at = end
        text = HIDDEN.join([*parts, text[at:]])
        for secret in sorted(self._known, key=lambda known: (-len(known), known)):
            text = text.replace(secret, HIDDEN)
        return text


def _path(call: Call) -> str:
    return full_path(str(call.args.get("path", "")))
