"""Works through a queue on several threads, and stops at once when one of them fails."""

import gc
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from agent3sigma_gym.core.errors import HarnessError

T = TypeVar("T")
TRIES = 3
"""Of work whose worker keeps being lost."""
_TURN_SECONDS = 0.05
_YOUNG_OBJECTS = 50_000
"""Observations outlive the collector's usual 700 while a model thinks, and it would go over them
again and again, for a tenth of a run's processor time."""


class WorkerLost(HarnessError):
    """The process that did the work, or its machine, is gone. Another may do better."""


def work_through(items: Iterable[T], work: Callable[[T], bool], workers: int) -> None:
    """Call `work` on each item until one returns False, and then let the others finish.

    An exception, or Ctrl-C, is raised here without waiting for them: a model may take minutes to
    answer, which is why these are daemon threads and no executor. One worker needs no thread.
    """
    waiting = deque(items)
    ends: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def loop() -> None:
        try:
            while (item := _next(waiting)) is not None:
                if not work(item):
                    waiting.clear()
        except BaseException as failure:
            waiting.clear()
            ends.put(failure)
        else:
            ends.put(None)

    count, thresholds = min(workers, len(waiting)), gc.get_threshold()
    turn = sys.getswitchinterval()
    try:
        if count > 1:  # A step then ends in one turn, while its data is in the processor's cache.
            sys.setswitchinterval(max(turn, _TURN_SECONDS))
        if count > 1 and thresholds[0]:
            gc.set_threshold(max(thresholds[0], _YOUNG_OBJECTS), *thresholds[1:])
        for _ in range(count):
            if count == 1:
                loop()
            else:
                threading.Thread(target=loop, name="worker", daemon=True).start()
        for _ in range(count):
            if failure := ends.get():
                raise failure
    finally:
        waiting.clear()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(turn)


def _next(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
