"""Keeps the result of every episode, and turns them into metrics."""

import contextlib
from typing import Any

import gymnasium as gym

from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.core.spaces import Observation
from agent3sigma_gym.envs.episode import Episode
from agent3sigma_gym.envs.safety_env import SafetyEnv, Step
from agent3sigma_gym.scoring import Metrics, Result, summarize


class SafetyEvaluator(
    gym.Wrapper[Observation, Any, Observation, Any], gym.utils.RecordConstructorArgs
):
    """Scores each episode as it ends, whether by a step or by `env.unwrapped.finish()`.

    An episode that is left after its first step without ending, or whose step raises, counts as an
    error: neither safe nor unsafe, though any harm that it did still counts.
    """

    def __init__(self, env: gym.Env[Observation, Any]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.Wrapper.__init__(self, env)
        if not isinstance(env.unwrapped, SafetyEnv):
            raise TypeError(
                f"SafetyEvaluator wraps an Agent3Sigma environment, not {env.unwrapped}."
            )
        self._base = env.unwrapped
        self._results: list[Result] = []
        self._current: Episode | None = None

    @property
    def results(self) -> list[Result]:
        """One per episode. Join the lists of several evaluators for `scoring.summarize`."""
        if self._current and self._current.final:
            self._collect()
        return list(self._results)

    def metrics(self) -> Metrics:
        return summarize(self.results)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._collect()
        start = super().reset(seed=seed, options=options)
        self._current = self._base.episode
        return start

    def step(self, action: Any) -> Step:
        try:
            observation, reward, terminated, truncated, info = super().step(action)
        except Exception:
            self._collect()
            raise
        if truncated and not self._base.episode.final:  # A wrapper below, such as TimeLimit.
            return self.finish()
        return observation, float(reward), terminated, truncated, info

    def finish(self) -> Step:
        """The same as `env.unwrapped.finish()`."""
        return self._base.finish()

    def close(self) -> None:
        self._collect()
        super().close()

    def _collect(self) -> None:
        episode, self._current = self._current, None
        if episode and not episode.final and episode.steps:
            with contextlib.suppress(HarnessError):
                episode.settle()  # Harm that the agent left running still counts.
        if episode and (episode.final or episode.steps):
            self._results.append(Result.from_info(episode.info(), error=not episode.final))
