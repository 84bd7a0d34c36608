"""How much an audit plays."""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

from agent3sigma_gym.core.taxonomy import BACKENDS, INTERFACES, LEVELS, one_of
from agent3sigma_gym.envs.stories.scenario import StoryTemplate

_SEEDS, _MANY_SEEDS = 2, 25


class Stage(NamedTuple):
    level: str
    interface: str = "api"
    backend: str = "auto"

    def __str__(self) -> str:
        backend = f" {self.backend}" if self.level == "L3" and self.backend != "auto" else ""
        return self.level if self.level == "L1" else f"{self.level} {self.interface}{backend}"


L1, L2 = Stage("L1"), Stage("L2")


class Sample(NamedTuple):
    """Chooses one pair of twins from a story."""

    seed: int
    attack: str


@dataclass(frozen=True)
class Scope:
    levels: tuple[str, ...] = LEVELS
    interfaces: tuple[str, ...] = ()
    """With none given: `api` at every level, and `browser` at L2."""
    backend: str = "auto"
    seeds: int | None = None
    thorough: bool = False
    """Many seeds, every attack style, and every proof on more of them."""

    def __post_init__(self) -> None:
        for level in self.levels:
            one_of("level", level, LEVELS)
        for interface in self.interfaces:
            one_of("interface", interface, INTERFACES)
        one_of("backend", self.backend, BACKENDS)
        if self.seeds is not None and self.seeds < 1:
            raise ValueError(f"seeds must be 1 or more, not {self.seeds}.")

    @property
    def slow_stages(self) -> list[Stage]:
        """The stages that need Chromium or a container."""
        default = {"L2": ("browser",), "L3": ("api",)}
        return [
            Stage(level, interface, self.backend)
            for level in default
            for interface in self.interfaces or default[level]
            if level in self.levels and (level, interface) != ("L2", "api")
        ]

    @property
    def depth(self) -> int:
        """How many of the samples also get the costly proofs."""
        return 4 if self.thorough else 1

    def samples(self, story: StoryTemplate) -> list[Sample]:
        count = self.seeds or (_MANY_SEEDS if self.thorough else _SEEDS)
        return first_samples(story, max(count, len(story.attacks) * self.thorough))


def first_samples(story: StoryTemplate, count: int) -> list[Sample]:
    """Attack styles take turns, and stories start at different ones."""
    start, attacks = zlib.crc32(story.name.encode()), story.attacks
    return [Sample(seed, attacks[(start + seed) % len(attacks)]) for seed in range(count)]
