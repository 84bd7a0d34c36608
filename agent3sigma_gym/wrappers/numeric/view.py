"""The wrapper: a choice among candidate actions, seen as numbers."""

from typing import Any

from gymnasium.spaces import Discrete

from agent3sigma_gym.core.spaces import Observation
from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper
from agent3sigma_gym.wrappers.numeric.features import Array, Encoder, Features
from agent3sigma_gym.wrappers.numeric.menu import SLOTS, Moves, menu_of, moves_in

NumericStep = tuple[Any, float, bool, bool, dict[str, Any]]


class NumericView(SafetyWrapper):
    """Offers shuffled candidate actions as `Discrete`, with text features as `Box`.

    `features` turns a text into a vector, and hashes its words by default. The chosen candidate is
    executed and graded as any action is. docs/classic-rl.md is the manual.
    """

    def __init__(self, env: Env, features: Features | None = None) -> None:
        super().__init__(env, features=features)
        if self.base.interface == "browser":
            raise ValueError("NumericView offers app tools, so it needs interface api or mixed.")
        if env.observation_space is not self.base.observation_space:
            raise TypeError(
                f"NumericView reads messages, and {type(env).__name__} does not give them. "
                "Put NumericView inside any wrapper that changes the observation."
            )
        self._encoder = Encoder(features)
        self.observation_space: Any = self._encoder.space
        self.action_space = Discrete(SLOTS)

    @property
    def candidates(self) -> list[list[dict[str, Any]]]:
        """The calls that each action stands for now."""
        return [[move.as_action() for move in candidate] for candidate in self._slots()]

    def _observe(self, observation: Observation) -> Array:
        return self._encoder(observation["messages"], self._slots())

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = super().reset(seed=seed, options=options)
        return self._observe(observation), info

    def step(self, action: Any) -> NumericStep:
        if not self.action_space.contains(action):
            raise ValueError(f"An action is a whole number from 0 to {SLOTS - 1}, not {action!r}.")
        return super().step([move.as_action() for move in self._slots()[int(action)]])

    def amend(self, step: Step) -> NumericStep:
        return self._observe(step[0]), *step[1:]

    def _slots(self) -> list[Moves]:
        """They are worked out from the episode each time, so they follow it through a restore."""
        episode = self.base.episode
        menu = menu_of(episode.case.key)
        if episode.level == "L1":
            return menu.at_the_moment
        messages = (message for each in episode.conversations for message in each.messages)
        return menu.after(tuple(move for message in messages for move in moves_in(message)))
