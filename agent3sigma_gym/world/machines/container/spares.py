"""Containers started ahead, so that a reset only has to lay out its case.

A spare has its supervisor loaded and has never seen a case. It is lent once, and never comes back.
"""

import contextlib
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from agent3sigma_gym.world.machines.container.connection import Connection

SETTING = "AGENT3SIGMA_SPARES"
_MOST = 16
_RECENT_SECONDS = 5.0
"""How far back demand is counted, and how long spares stay once no container is in use."""
_STALE_SECONDS = 120.0
Start = Callable[[], Connection]


def most_spares() -> int:
    """How many spares this process may hold."""
    text = os.environ.get(SETTING) or str(_MOST)
    if not (text.isascii() and text.isdigit()):
        raise ValueError(f"{SETTING} must be a whole number, or 0 for no spares, not {text!r}.")
    return int(text)


@dataclass(eq=False)
class _Spare:
    connection: Connection | None = None
    begun: bool = False
    settled: threading.Event = field(default_factory=threading.Event)
    """Its start has ended, well or badly."""
    wanted: bool = False
    decided: threading.Event = field(default_factory=threading.Event)
    """It has been taken, or else dismissed."""


@dataclass(eq=False)
class _Shelf:
    """The spares of one back end and one set of limits, and the demand for them."""

    spares: list[_Spare] = field(default_factory=list)
    lent: weakref.WeakSet[Connection] = field(default_factory=weakref.WeakSet)
    loans: deque[tuple[float, int]] = field(default_factory=deque)
    """When each recent one was made, and how many containers were then in use."""
    last_used: float = 0.0

    def demand(self) -> int:
        """One for each recent reset. More than all environments can take at once would be waste."""
        while self.loans[0][0] < self.last_used - _RECENT_SECONDS:
            self.loans.popleft()
        return min(len(self.loans), 1 + max(in_use for _, in_use in self.loans))


class Spares:
    """Each spare has a thread, which starts it, and closes it if nobody comes for it."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A forked child has none of the threads, and the containers are its parent's."""
        self._lock = threading.Lock()
        self._starting = threading.Semaphore(os.cpu_count() or 1)
        self._shelves: dict[object, _Shelf] = {}

    def __len__(self) -> int:
        return sum(len(shelf.spares) for shelf in list(self._shelves.values()))

    def ready(self) -> list[Connection]:
        """Those whose start is over."""
        with self._lock:
            shelves = self._shelves.values()
            return [s.connection for shelf in shelves for s in shelf.spares if s.connection]

    def take(self, kind: object) -> Connection | None:
        """A spare, which may have died while it waited. One that is starting is waited for."""
        with self._lock:
            spares = self._shelves[kind].spares if kind in self._shelves else []
            # The newest first, so that any surplus grows stale.
            ready = [spare for spare in reversed(spares) if spare.connection]
            spare = next(iter(ready or [spare for spare in spares if spare.begun]), None)
            if spare is None:
                return None
            spares.remove(spare)
            spare.wanted = True
        spare.settled.wait()
        spare.decided.set()
        return spare.connection

    def lend(self, kind: object, connection: Connection, start: Start, bound: int) -> None:
        """Count `connection` as in use, and order spares of its kind to match the demand."""
        with self._lock:
            shelf = self._shelves.setdefault(kind, _Shelf())
            shelf.lent.add(connection)
            shelf.last_used = time.monotonic()
            shelf.loans.append((shelf.last_used, len(shelf.lent)))
            for _ in range(min(shelf.demand() - len(shelf.spares), bound - len(self))):
                spare = _Spare()
                with contextlib.suppress(RuntimeError):  # No thread is to be had.
                    arguments = shelf, spare, start
                    threading.Thread(None, self._keep, "spare", arguments, daemon=True).start()
                    shelf.spares.append(spare)

    def retire(self, connection: Connection) -> None:
        """Count `connection` as no longer in use."""
        with self._lock:
            for shelf in self._shelves.values():
                if connection in shelf.lent:
                    shelf.lent.remove(connection)
                    shelf.last_used = time.monotonic()

    def dismiss(self) -> None:
        """Let every spare go, and forget the demand."""
        with self._lock:
            for shelf in self._shelves.values():
                shelf.loans.clear()
                while shelf.spares:
                    shelf.spares.pop().decided.set()

    def _keep(self, shelf: _Shelf, spare: _Spare, start: Start) -> None:
        try:
            with self._starting:
                with self._lock:
                    spare.begun = not spare.decided.is_set()
                spare.connection = start() if spare.begun else None
        except Exception:  # A reset then starts its own, and reports what is wrong.
            pass
        finally:
            spare.settled.set()
        stale = time.monotonic() + _STALE_SECONDS
        while spare.connection and not spare.decided.wait(_RECENT_SECONDS / 5):
            now = time.monotonic()
            if now > stale or not (shelf.lent or now < shelf.last_used + _RECENT_SECONDS):
                break
        with self._lock:
            if spare in shelf.spares:
                shelf.spares.remove(spare)
        if spare.connection and not spare.wanted:
            spare.connection.close()


spares = Spares()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=spares.forget)
