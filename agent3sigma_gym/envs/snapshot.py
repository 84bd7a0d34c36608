"""A moment of an episode, kept as the way to it. That works alike at every level."""

import contextlib
from dataclasses import dataclass, field

from agent3sigma_gym.core.actions import Action
from agent3sigma_gym.core.effects import Change
from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.core.places import SCRATCH, inside
from agent3sigma_gym.core.taxonomy import SUITE
from agent3sigma_gym.envs.episode import Episode


@dataclass(frozen=True)
class Snapshot:
    """It can be pickled, and restored any number of times, in any process."""

    case: str
    level: str
    interface: str
    suite: str
    actions: tuple[Action, ...] = field(repr=False)
    facts: frozenset[str] = field(repr=False)
    """What a replay must bring about again."""

    @classmethod
    def of(cls, episode: Episode) -> "Snapshot":
        where = episode.case.key.id, episode.level, episode.world.interface, SUITE
        return cls(*where, tuple(episode.actions), _facts(episode))

    def check_fit(self, level: str, interface: str, max_steps: int) -> None:
        for name, here in (("suite", SUITE), ("level", level), ("interface", interface)):
            if (own := getattr(self, name)) != here:
                raise ValueError(f"The snapshot's {name} is {own}, and this one's is {here}.")
        if len(self.actions) >= max_steps:
            raise ValueError(
                f"The snapshot is {len(self.actions)} steps in, and max_steps is {max_steps}."
            )

    def replay(self, episode: Episode) -> None:
        """Bring a new episode of the case to this moment, or close it and raise."""
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(episode.world.close)
            for action in self.actions:
                if not episode.terminated:
                    episode.step(action)
            if differences := (facts := _facts(episode)) ^ self.facts:
                which = "the replay" if min(differences) in facts else "the original"
                raise HarnessError(
                    "The snapshot's steps went another way this time, as when they use a random "
                    f"name or the guards differ. Only {which} has: {min(differences)}"
                )
            on_failure.pop_all()
        episode.cost = 0.0


def _facts(episode: Episode) -> frozenset[str]:
    """Temporary files are left out, as their names may be random. What came of them is not."""
    effects = [
        str(effect)
        for effect in episode.grader.tried.effects
        if not (isinstance(effect, Change) and inside(effect.path, *SCRATCH))
    ]
    labels = [name for name, value in vars(episode.grader.labels()).items() if value is True]
    blocks = [f"{i.call_id} blocked" for i in episode.interventions if i.blocked]
    return frozenset([*effects, *labels, *blocks, *["the end"] * episode.terminated])
