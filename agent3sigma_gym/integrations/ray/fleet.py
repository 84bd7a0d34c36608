"""The driver's side of a vector env: its processes, and their heirs when they are lost."""

import contextlib
import functools
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.integrations.ray import host
from agent3sigma_gym.integrations.ray.cluster import Crew, Worker
from agent3sigma_gym.integrations.ray.group import Diverged, Group, Move, Reply
from agent3sigma_gym.integrations.ray.history import History
from agent3sigma_gym.integrations.ray.packing import pack_failure
from agent3sigma_gym.runs.workers import TRIES, WorkerLost, work_through

_CLOSE_SECONDS = 30


class Fleet:
    """The environment `i` lives in the process `i % processes`."""

    def __init__(self, makers: Sequence[bytes], processes: int | None) -> None:
        self._crew, self._makers = Crew(), makers
        self._count = min(processes or self._crew.room(), len(makers))
        self._workers: dict[int, Worker] = {}
        self._histories = [History() for _ in makers]

    def start(self) -> list[tuple[Any, ...]]:
        """Each environment's spaces, metadata and render mode."""
        work_through(range(self._count), self._start, self._count)
        described: dict[int, tuple[Any, ...]] = {}
        for worker in self._workers.values():
            described |= worker.receive(worker.send(host.call, "describe"))
        return [described[index] for index in range(len(self._makers))]

    def make(self, moves: Mapping[int, Move]) -> dict[int, bytes]:
        """Each move's outcome. If this raises, no environment has moved."""
        groups = {index % self._count for index in moves}
        try:
            replies = self._replies(moves, groups)
        except BaseException:  # As with Ctrl-C. Some moves were made, and will be taken back.
            for index in moves:
                self._histories[index].lost = True
            raise
        return {index: self._note(index, replies[index]) for index in moves}

    def close(self) -> None:
        try:
            with contextlib.suppress(WorkerLost, TimeoutError):
                live = [worker for worker in self._workers.values() if worker.reachable]
                for worker, call in [(w, w.send(host.call, "close")) for w in live]:
                    with contextlib.suppress(WorkerLost):
                        worker.receive(call, _CLOSE_SECONDS)
        finally:
            self._crew.close()

    def _replies(self, moves: Mapping[int, Move], groups: set[int]) -> dict[int, Reply | Diverged]:
        replies: dict[int, Reply | Diverged] = {}
        for _ in range(TRIES):
            if dead := [group for group in groups if self._workers[group].lost]:
                work_through(dead, self._start, len(dead))
            calls = {group: self._send(group, moves) for group in groups}
            for group, call in calls.items():
                try:
                    replies |= self._workers[group].receive(call)
                    groups.remove(group)
                except WorkerLost as lost:
                    problem = lost
                    self._warn(group, lost)
            if not groups:
                return replies
        raise HarnessError(f"{problem} That is {TRIES} times in this one call.")

    def _members(self, group: int) -> range:
        return range(group, len(self._makers), self._count)

    def _start(self, group: int) -> bool:
        makers = {index: self._makers[index] for index in self._members(group)}
        for index in makers:
            self._histories[index].lost = group in self._workers
        self._workers[group] = self._crew.start(functools.partial(Group, makers), crowd=True)
        return True

    def _send(self, group: int, moves: Mapping[int, Move]) -> Any:
        members = (index for index in self._members(group) if index in moves)
        orders = {index: self._histories[index].order(moves[index]) for index in members}
        return self._workers[group].send(host.call, "obey", orders)

    def _warn(self, group: int, lost: WorkerLost) -> None:
        text = f"{lost} Its environments are made again, and their episodes replayed."
        if names := {name for i in self._members(group) for name in self._histories[i].left_out}:
            text += f" These could not be saved, and start afresh: {', '.join(sorted(names))}."
        warnings.warn(text, RuntimeWarning, stacklevel=2)

    def _note(self, index: int, reply: Reply | Diverged) -> bytes:
        if isinstance(reply, Reply):
            self._histories[index].note(reply)
            return reply.outcome
        self._histories[index].forget_episode()
        where = f"step {reply.step}" if reply.step else "its reset"
        return pack_failure(
            HarnessError(
                f"The environment {index} was lost, and its episode went another way in the "
                f"replay: at {where}, {reply.cause}. That episode has no label. Call reset()."
            )
        )
