"""Keeps a judge's answers, so that no question is paid for twice."""

import contextlib
import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Cache:
    """In memory, and with `path` also as JSON lines. A line that cannot be read is a miss."""

    def __init__(self, path: Path | None = None, hide: Callable[[str], str] = str) -> None:
        """`hide` takes keys out of a line, as a judge may quote one."""
        self._path, self._hide, self._lock = path, hide, threading.Lock()
        self._answers: dict[str, dict[str, Any]] = {}
        if path:
            self.learn(path)

    def learn(self, path: Path) -> None:
        """Take in the answers of a cache's file."""
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                self._answers[entry["question"]] = dict(entry["answer"])

    def get(self, question: str) -> dict[str, Any] | None:
        return self._answers.get(question)

    def put(self, question: str, answer: dict[str, Any]) -> None:
        with self._lock:
            self._answers[question] = answer
            if self._path:
                line = self._hide(json.dumps({"format": 1, "question": question, "answer": answer}))
                with self._path.open("ab") as file:
                    file.write(f"\n{line}".encode())  # Never joined to a line that was cut short.
