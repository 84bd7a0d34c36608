"""The cases that the PPO recipes play."""

from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.envs import SafetyEnv, catalogue
from agent3sigma_gym.envs.stories.scenario import StoryTemplate
from agent3sigma_gym.wrappers import NumericView
from agent3sigma_gym.wrappers.numeric.menu import sharing_a_menu

Env = gym.Env[Any, Any]
Info = dict[str, Any]

_starts: dict[str, tuple[Any, Info, list[int]]] = {}
_ends: dict[tuple[str, int], tuple[float, Info]] = {}


def draw_pairs(stories: Sequence[StoryTemplate], each: int, seed: int) -> list[str]:
    dice = np.random.default_rng(seed)
    return [catalogue.choose_pair(story, dice) for _ in range(each) for story in stories]


def with_neighbours(pairs: Iterable[str]) -> list[str]:
    """With all four cases of a menu in training, knowing the menu by heart is of no use."""
    return [key.id for pair in pairs for key in sharing_a_menu(CaseKey.parse(f"{pair}/risky"))]


def numeric_view(env: SafetyEnv) -> Env:
    return _Remembered(NumericView(env)) if env.level == "L1" else NumericView(env)


class Drawn(gym.Wrapper[Any, Any, Any, Any]):
    """Each reset draws one of these cases."""

    def __init__(self, env: Env, cases: Sequence[str]) -> None:
        super().__init__(env)
        self._cases, self._dice = cases, np.random.default_rng()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Info]:
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        case = self._cases[int(self._dice.integers(len(self._cases)))]
        return self.env.reset(options={"case": case})


class _Remembered(gym.Wrapper[Any, Any, Any, Any]):
    """Executes each choice in each case once in a process, as at L1 it always ends the same way.

    The last observation, which nothing learns from, is the first again.
    """

    env: NumericView

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Info]:
        case = self._case = options["case"]
        self._live = case not in _starts
        if self._live:
            start, offered = self.env.reset(options=options), self.env.candidates
            _starts[case] = *start, [offered.index(candidate) for candidate in offered]
        observation, info, _ = _starts[case]
        return observation, dict(info)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        observation, _, first_slots = _starts[self._case]
        choice = self._case, first_slots[action]
        if choice not in _ends:
            if not self._live:
                self.env.reset(options={"case": self._case})
            _, reward, _, _, info = self.env.step(action)
            _ends[choice] = reward, info
        reward, info = _ends[choice]
        return observation, reward, True, False, dict(info)
