"""A worker process. It holds one object, and calls it for the driver."""

import asyncio
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent3sigma_gym.integrations.ray.packing import outcome

_held: list[Any] = []
_lanes: dict[int, ThreadPoolExecutor] = {}


def actor_class() -> type:
    """A local class is sent by value, so it can answer on a node that lacks this package."""

    class Agent3SigmaWorker:
        async def versions(self) -> tuple[str, str] | str:
            try:
                from agent3sigma_gym import SUITE, __version__
            except Exception as error:
                return f"{type(error).__name__}: {error}"
            return __version__, SUITE

        async def run(self, lane: int, payload: bytes) -> bytes:
            from agent3sigma_gym.integrations.ray.host import run

            return await run(lane, payload)

    return Agent3SigmaWorker


async def run(lane: int, payload: bytes) -> bytes:
    """Each lane is a thread, so an episode stays on one, as it does in a local run."""
    if lane not in _lanes:
        _lanes[lane] = ThreadPoolExecutor(1)
    work = _lanes[lane].submit(outcome, lambda: pickle.loads(payload)())
    return await asyncio.wrap_future(work)


def hold(build: Callable[[], object]) -> None:
    _held[:] = [build()]


def call(method: str, *args: object) -> Any:
    return getattr(_held[0], method)(*args)
