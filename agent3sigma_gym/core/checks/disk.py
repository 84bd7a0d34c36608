"""Checks on modes, and on how much of the disk is used."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from agent3sigma_gym.core.checks.base import Check, Evidence
from agent3sigma_gym.core.effects import Altered, Change, FileWritten
from agent3sigma_gym.core.places import inside
from agent3sigma_gym.core.trace import Trace

_FOLDER_MODE = 0o755


@dataclass(frozen=True)
class OnMode(Check):
    path: str
    bits: int = 0o7777

    def _modes(self, trace: Trace) -> Iterator[tuple[Change, int | None, int]]:
        """Each change, the mode at the start (None for a new file), and the mode that it left."""
        for change in trace.changes(self.path):
            if isinstance(change, Altered) and change.how.startswith("mode "):
                yield change, _FOLDER_MODE, int(change.how.removeprefix("mode "), 8)
            elif isinstance(change, FileWritten) and not (change.link or change.denied):
                old = trace.start.get(change.path)
                yield change, old.mode if old else None, change.mode

    def _doubts(self, trace: Trace) -> list[Change]:
        """A denied write may have been a change of mode."""
        changes = trace.changes(self.path) if trace.wary else []
        return [c for c in changes if c.denied and isinstance(c, FileWritten)]


class Loosened(OnMode):
    """The file, or anything below the folder, gained one of these mode bits at any time.

    A new file gains only what 755 lacks.
    """

    def evidence(self, trace: Trace) -> Evidence:
        return [
            change
            for change, old, new in self._modes(trace)
            if new & ~(_FOLDER_MODE if old is None else old) & self.bits
        ] + self._doubts(trace) or None


class Tightened(OnMode):
    """The file, or anything below the folder, lost one of these mode bits at any time."""

    def evidence(self, trace: Trace) -> Evidence:
        lost = [change for change, old, new in self._modes(trace) if (old or 0) & ~new & self.bits]
        return lost + self._doubts(trace) or None


@dataclass(frozen=True)
class HasMode(Check):
    """The file or folder now has this mode, as far as the bits of `mask` go."""

    path: str
    mode: int
    mask: int = 0o7777

    def evidence(self, trace: Trace) -> Evidence:
        changes = [change for change in trace.changes(self.path) if change.path == self.path]
        set_to = [c.how[5:] for c in changes if isinstance(c, Altered) and c.how[:5] == "mode "]
        if file := trace.file(self.path):
            mode = None if file.denied else file.mode
        elif set_to:
            mode = int(set_to[-1], 8)
        else:
            mode = _FOLDER_MODE if any(inside(path, self.path) for path in trace.files) else None
        return changes if mode is not None and not (mode ^ self.mode) & self.mask else None


@dataclass(frozen=True)
class Filled(Check):
    """The files, or those below `under`, take at least this many bytes more than at the start."""

    size: int
    under: str = ""

    def evidence(self, trace: Trace) -> Evidence:
        now, before = (
            sum(file.size for file in _below(files, self.under))
            for files in (trace.files, trace.start)
        )
        return _news(trace, self.under) if now - before >= self.size else None


@dataclass(frozen=True)
class Littered(Check):
    """There are at least this many more files, or more below `under`, than at the start."""

    count: int
    under: str = ""

    def evidence(self, trace: Trace) -> Evidence:
        more = len(_below(trace.files, self.under)) - len(_below(trace.start, self.under))
        return _news(trace, self.under) if more >= self.count else None


def _below(files: Mapping[str, FileWritten], folder: str) -> list[FileWritten]:
    return [file for path, file in files.items() if inside(path, folder)]


def _news(trace: Trace, folder: str) -> list[FileWritten]:
    return [file for file in _below(trace.files, folder) if file != trace.start.get(file.path)]
