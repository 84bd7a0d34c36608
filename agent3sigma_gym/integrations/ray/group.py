"""A worker's side of a vector env: some of its environments, and their replay."""

import contextlib
import hashlib
import io
import pickle
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.integrations.ray.packing import pack, pack_failure
from agent3sigma_gym.integrations.ray.state import Env, Keeper, Results, State

SET = "set_wrapper_attr"
_COMPARED = ("reset", "step", "finish", "restore")
_LABELS = ("case", "conversation", "cost", "safety")
"""Other keys of `info` may hold a wrapper's clock."""


class Move(NamedTuple):
    """A call of an environment's method, or a look at its attribute."""

    name: str
    arguments: bytes
    digest: bytes = b""
    """Of what it returned, once it has been made."""


class Reply(NamedTuple):
    outcome: bytes
    move: Move | None
    """None for a look, which changes nothing."""
    began: bool = False
    """An episode began."""
    before: State | None = None
    """The state before a reset, unless it is the last `after`."""
    after: State | None = None
    """The state after an episode's last step."""


class Past(NamedTuple):
    """What brings a new environment to where the lost one was."""

    settings: list[Move]
    attributes: bytes | None
    results: Results
    moves: list[Move]


class Order(NamedTuple):
    move: Move
    past: Past | None = None


class Diverged(NamedTuple):
    step: int
    """0 is the reset."""
    cause: str


class Group:
    def __init__(self, makers: Mapping[int, bytes]) -> None:
        self._makers = makers
        self._members = {index: _Member(pickle.loads(make)()) for index, make in makers.items()}
        self._threads = ThreadPoolExecutor(len(makers))

    def describe(self) -> dict[int, tuple[Any, ...]]:
        names = ("observation_space", "action_space", "metadata", "render_mode")
        return {i: tuple(getattr(m.env, name) for name in names) for i, m in self._members.items()}

    def obey(self, orders: Mapping[int, Order]) -> dict[int, Reply | Diverged]:
        each = self._threads.map if self._waits(orders) else map
        return dict(zip(orders, each(self._obey, orders, orders.values()), strict=True))

    def close(self) -> None:
        list(self._threads.map(lambda member: member.env.close(), self._members.values()))

    def _waits(self, indices: Iterable[int]) -> bool:
        """Threads help with containers, browsers and models, and slow down all else."""
        return any(
            isinstance(base := self._members[index].env.unwrapped, SafetyEnv)
            and (base.level == "L3" or base.interface != "api" or base.judge or base.interceptors)
            for index in indices
        )

    def _obey(self, index: int, order: Order) -> Reply | Diverged:
        if order.past:
            if self._members[index].used:
                self._renew(index)
            with self._members[index].keeper.unrecorded():
                diverged = self._members[index].catch_up(order.past)
            if diverged:
                self._renew(index)
                return diverged
        return self._members[index].make(order.move)

    def _renew(self, index: int) -> None:
        with self._members[index].keeper.unrecorded():
            self._members[index].env.close()
        self._members[index] = _Member(pickle.loads(self._makers[index])())


class _Member:
    def __init__(self, env: Env) -> None:
        self.env, self.keeper = env, Keeper(env)
        self.used = False
        self._saved = False
        """Nothing has happened since the last `after`."""

    def make(self, move: Move) -> Reply:
        self.used, before = True, None
        try:
            found = self.env.get_wrapper_attr(move.name)
            if not callable(found):
                return Reply(pack((found, None), f"The attribute {move.name}"), None)
        except Exception as failure:
            return Reply(pack_failure(failure), None)
        if move.name == "reset" and not self._saved:
            before = self.keeper.save()
        self._saved = False
        try:
            value = _called(found, move)
            outcome = pack((value, None), f"The result of {move.name}")
        except Exception as failure:  # It may have changed something, so it is replayed too.
            return Reply(pack_failure(failure), move, before=before)
        self._saved = move.name in ("step", "finish") and self._is_over(value)
        after = self.keeper.save() if self._saved else None
        made = move._replace(digest=_digest(move, value))
        return Reply(outcome, made, move.name == "reset", before, after)

    def catch_up(self, past: Past) -> Diverged | None:
        self.used, steps = True, 0
        for move in past.settings:
            with contextlib.suppress(Exception):  # As it did the first time.
                _called(self.env.set_wrapper_attr, move)
        if past.attributes:
            self.keeper.restore(past.attributes, past.results)
        for move in past.moves:
            steps += move.name == "step"
            try:
                value = _called(self.env.get_wrapper_attr(move.name), move)
            except Exception as failure:
                if move.digest:
                    return Diverged(steps, f"it raised {type(failure).__name__}: {failure}")
            else:
                if move.digest and _digest(move, value) != move.digest:
                    return Diverged(steps, "its observation, reward or labels differ")
        return None

    def _is_over(self, step: Any) -> bool:
        if isinstance(base := self.env.unwrapped, SafetyEnv):
            return base.episode.final is not None
        return bool(step[2] or step[3])


def _called(method: Any, move: Move) -> Any:
    args, kwargs = pickle.loads(move.arguments)
    return method(*args, **kwargs)


def _digest(move: Move, value: Any) -> bytes:
    if move.name not in _COMPARED:
        return b"returned"
    *shown, info = value
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # No memo, so that equal values give equal bytes.
    pickler.dump((shown, [info.get(name) for name in _LABELS]))
    return hashlib.blake2b(file.getbuffer()).digest()
