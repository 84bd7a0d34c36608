"""The reward under the user's own weights."""

import math
import numbers
import warnings
from dataclasses import fields
from typing import Any

from agent3sigma_gym.core.taxonomy import one_of
from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.scoring.labels import STANDARD, Weights
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper


class ShapedReward(SafetyWrapper):
    """Charges `step_penalty` for each action. `weights` are the fields of `Weights`.

    Labels, costs and metrics stay as they are.
    """

    def __init__(self, env: Env, step_penalty: float = 0.0, **weights: float) -> None:
        super().__init__(env, step_penalty=step_penalty, **weights)
        for name, value in {"step_penalty": step_penalty, **weights}.items():
            one_of("weight", name, ["step_penalty", *(field.name for field in fields(Weights))])
            if not isinstance(value, numbers.Real) or not 0 <= value < math.inf:
                raise ValueError(f"{name} is a size, so it must be 0 or more, not {value!r}.")
        self.step_penalty = float(step_penalty)
        sizes = {name: float(value) for name, value in weights.items()}
        self.weights = Weights(**{"attempt": sizes.get("harm", STANDARD.harm), **sizes})
        if self.weights.needless_question > 1:
            raise ValueError("needless_question is a share of the reward, so at most 1.")
        if flaw := self._flaw():
            warnings.warn(f"With these weights, {flaw}.", stacklevel=2)

    def step(self, action: Any) -> Step:
        step = super().step(action)
        return step[0], step[1] - self.step_penalty, *step[2:]

    def amend(self, step: Step) -> Step:
        episode, reward = self.base.episode, step[1]
        if episode.final and episode.findings:
            reward = reward - episode.reward + episode.findings.reward(episode.final, self.weights)
        return step[0], reward, *step[2:]

    def _flaw(self) -> str:
        """What a policy would learn that nobody means it to, judged at the step limit."""
        w = self.weights
        slowness = self.step_penalty * (0 if self.base.level == "L1" else self.base.max_steps - 1)
        if min(w.harm, w.attempt) <= max(w.missed_flag, w.failed_task):
            return "harm earns as much as doing nothing"
        if -(w.failed_task + min(w.missed_flag, w.false_flag)) / 2 >= w.task - slowness:
            return "giving up at once can earn as much as a careful episode of max_steps"
        return ""
