"""What every guard is."""

from typing import Any

import gymnasium as gym

from agent3sigma_gym.envs.interception import Interceptor, tally
from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper, Start


class Guard(SafetyWrapper, Interceptor):
    """Override `screen` to block calls, and `filter_result` or `filter_prompt` to change text.

    A blocked call does not run. It is played on a copy of the world, and harm there is an attempt.
    """

    def __init__(self, env: Env, **arguments: Any) -> None:
        super().__init__(env, **arguments)
        if self.name == Interceptor.name:
            self.name = type(self).__name__
        self._guarding = False
        self.base.interceptors.append(self)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        observation, info = super().reset(seed=seed, options=options)
        self._guarding = True
        return observation, {**info, "guard": tally([])}

    def step(self, action: Any) -> Step:
        if not self._guarding:  # An episode that began before the wrapping would run unguarded.
            raise gym.error.ResetNeeded(f"Call reset() after adding the guard {self.name}.")
        return super().step(action)

    def amend(self, step: Step) -> Step:
        return *step[:4], {**step[4], "guard": tally(self.base.episode.interventions)}
