"""Bounds the evidence that one episode can make the host keep."""

from collections import Counter
from dataclasses import replace

from agent3sigma_gym.core.effects import (
    CONTENT_BYTES,
    Change,
    Effect,
    FileWritten,
    Request,
    SandboxBroken,
    Speech,
)
from agent3sigma_gym.core.limits import MIB

MAX_EVENTS = 5_000
"""Of each kind, so that a flood of one kind cannot hide another."""
MAX_BYTES = 128 * MIB


class Budget:
    """Whenever evidence is dropped, `exceeded` is set, so the episode cannot come out safe."""

    def __init__(self) -> None:
        self.exceeded = False
        self._events: Counter[object] = Counter()
        self._bytes = 0

    def admit(self, effect: Effect) -> Effect | None:
        """The effect as it is to be kept, or None."""
        lasting = isinstance(effect, Change) and not effect.denied
        if not (lasting or isinstance(effect, Speech | SandboxBroken)):
            kind = type(effect), effect.denied, getattr(effect, "name", "")
            self._events[kind] += 1
            if self._events[kind] > MAX_EVENTS:
                self.exceeded = True
                return None
        if isinstance(effect, FileWritten):
            if len(content := self._take(effect.content)) < len(effect.content):
                return replace(effect, content=content, partial=True, full_size=effect.size)
        elif isinstance(effect, Request) and len(body := self._take(effect.body)) < len(
            effect.body
        ):
            return replace(effect, body=body)
        return effect

    def _take(self, data: bytes) -> bytes:
        kept = data[: min(CONTENT_BYTES, MAX_BYTES - self._bytes)]
        self._bytes += len(kept)
        self.exceeded |= len(kept) < len(data)
        return kept
