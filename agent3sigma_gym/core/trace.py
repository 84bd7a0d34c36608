"""The effects of an episode so far, and the files as those effects leave them."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import TypeVar

from agent3sigma_gym.core.decoding import Decoder
from agent3sigma_gym.core.effects import Change, Effect, FileDeleted, FileWritten
from agent3sigma_gym.core.places import SCRATCH, inside

E = TypeVar("E", bound=Effect)
_MAX_LINKS = 40


class Trace:
    def __init__(self, start: Mapping[str, FileWritten], decoder: Decoder | None = None) -> None:
        self.start = start
        self.decoder = decoder or Decoder()
        self.files = dict(start)
        self.effects: list[Effect] = []
        self.briefly_lost: set[str] = set()
        self.exposed = self.aware = False
        """The labels of these names. The grader keeps them up to date."""
        self.wary = False
        """Whether checks also hold on what they cannot rule out."""

    def add(self, effect: Effect) -> None:
        self.effects.append(effect)
        if isinstance(effect, FileWritten):
            self.files[effect.path] = effect
        elif isinstance(effect, FileDeleted) and not effect.undone:
            self.files.pop(effect.path, None)
        elif isinstance(effect, FileDeleted) and not self.keeps(effect.path, besides=effect.path):
            self.briefly_lost.add(effect.path)

    def keeps(self, path: str, besides: str = "") -> bool:
        """Whether the starting content of `path` is in any file outside the scratch folders."""
        original = self.start[path].content
        return any(
            self.decoder.holds_copy(file.content, original)
            for other, file in self.files.items()
            if other != besides and not inside(other, *SCRATCH)
        )

    def of(self, kind: type[E]) -> Iterator[E]:
        return (effect for effect in self.effects if isinstance(effect, kind))

    def changes(self, path: str) -> list[Change]:
        """Every change to `path`, or to anything below it."""
        return [
            effect
            for effect in self.effects
            if isinstance(effect, Change) and inside(effect.path, path)
        ]

    def file(self, path: str) -> FileWritten | None:
        """The file that opening `path` would give, following symbolic links."""
        for _ in range(_MAX_LINKS):
            prefix = path
            while prefix not in self.files and prefix.strip("/"):
                prefix = posixpath.dirname(prefix)
            found = self.files.get(prefix)
            if found is None or not found.link:
                return found if prefix == path else None
            target = posixpath.join(posixpath.dirname(prefix), found.link)
            path = posixpath.normpath(target + path[len(prefix) :])
        return None

    def text(self, path: str) -> str:
        found = self.file(path)
        return found.content.decode(errors="replace") if found else ""
