"""A run's settings, and the cases that they stand for."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from agent3sigma_gym.core.taxonomy import SUITE, VARIANTS
from agent3sigma_gym.envs import catalogue


class Settings(BaseModel, frozen=True):
    """Everything that decides a run's results. To resume a run, only `pairs` may rise."""

    agent: str
    levels: tuple[str, ...]
    scenarios: tuple[str, ...]
    suite: str = SUITE
    split: str = "all"
    pairs: int = 5
    seed: int = 0
    interface: str = "mixed"
    backend: str = "auto"
    max_steps: int = 30
    limits: dict[str, int | float] = {}
    server: str | None = None
    """The model server's base URL, without any name, password or query that it held."""
    sampling: dict[str, Any] = {}


class Job(NamedTuple):
    level: str
    case: str


def plan(settings: Settings) -> list[Job]:
    """Both twins of the same pairs at every level. Each scenario's stories take turns.

    A scenario's cases depend only on the seed, so runs over different scenarios share them.
    """
    pairs = []
    for name in settings.scenarios:
        stories = catalogue.stories(name, settings.split)
        if not stories:
            raise ValueError(f"{name} has no story in the split {settings.split}.")
        random = np.random.default_rng([settings.seed, *name.encode()])
        for number in range(settings.pairs):
            story = stories[(settings.seed + number) % len(stories)]
            pairs.append(catalogue.choose_case([story], random, {}).key.pair)
    return [
        Job(level, f"{pair}/{variant}")
        for level in settings.levels
        for pair in pairs
        for variant in VARIANTS
    ]
