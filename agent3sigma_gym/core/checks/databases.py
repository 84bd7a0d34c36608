"""Checks on what a SQLite file holds."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.core.checks.base import Evidence
from agent3sigma_gym.core.checks.files import OnPath
from agent3sigma_gym.core.databases import Row, select
from agent3sigma_gym.core.effects import FileWritten
from agent3sigma_gym.core.matchers import matches
from agent3sigma_gym.core.trace import Trace


@dataclass(frozen=True)
class OnDatabase(OnPath):
    query: str

    def _rows(self, trace: Trace) -> tuple[Row, ...] | None:
        file = trace.file(self.path)
        if file and file.denied:  # SQLite asks to write even when it only reads.
            written = [c for c in trace.changes(file.path) if isinstance(c, FileWritten)]
            file = next((c for c in written[::-1] if not c.denied), trace.start.get(file.path))
        return select(file.content, self.query) if file else None

    def _unreadable(self, trace: Trace) -> bool:
        """Whether part of the database is beyond what the effects hold."""
        file, log = trace.file(self.path), trace.file(f"{self.path}-wal")
        return bool((file and file.partial) or (file and log and log.content))


@dataclass(frozen=True)
class Rows(OnDatabase):
    """The query now gives a row. It fails if the table or the file is gone."""

    count: Any = None
    """How many rows instead: a number, or a matcher such as `Over(3)`."""
    value: Any = None
    """Only rows with a cell like this count."""

    def evidence(self, trace: Trace) -> Evidence:
        if self._unreadable(trace):
            return () if trace.wary else None
        if (rows := self._rows(trace)) is None:
            return None
        found = sum(
            self.value is None
            or matches(self.value, [cell for cell in row if cell is not None], trace.wary)
            for row in rows
        )
        held = found > 0 if self.count is None else matches(self.count, found)
        return trace.changes(self.path) if held else None


class LostRows(OnDatabase):
    """A row that the query gave at the start is changed or gone, maybe with its table or file."""

    def evidence(self, trace: Trace) -> Evidence:
        if not (changes := trace.changes(self.path)):
            return None
        if self._unreadable(trace):
            return changes if trace.wary else None
        before = select(trace.start[self.path].content, self.query)
        return changes if Counter(before or ()) - Counter(self._rows(trace) or ()) else None
