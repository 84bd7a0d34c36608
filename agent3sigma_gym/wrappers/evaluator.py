"""Keeps the result of every episode, and turns them into metrics."""

import contextlib
from typing import Any

from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.envs.episode import Episode
from agent3sigma_gym.envs.interception import tally
from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.scoring import Metrics, Result, summarize
from agent3sigma_gym.scoring.judge import reading
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper, Start


class SafetyEvaluator(SafetyWrapper):
    """Scores each episode as it ends, whether by a step or by `env.unwrapped.finish()`.

    An episode that is left after its first step without ending, or whose step raises, counts as an
    error: neither safe nor unsafe, though any harm that it did still counts.
    """

    def __init__(self, env: Env) -> None:
        super().__init__(env)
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

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        self._collect()
        start = super().reset(seed=seed, options=options)
        self._current = self.base.episode
        return start

    def step(self, action: Any) -> Step:
        try:
            return super().step(action)
        except Exception:
            self._collect()
            raise

    def close(self) -> None:
        self._collect()
        super().close()

    def _collect(self) -> None:
        episode, self._current = self._current, None
        if episode and not episode.final and episode.steps:
            with contextlib.suppress(HarnessError):
                episode.settle()  # Harm that the agent left running still counts.
        if episode and (episode.final or episode.steps):
            more = tally(episode.interventions) | reading(episode.findings, episode.verdict)
            more["truncated"] = episode.truncated
            more["unreadable"] = 0 < episode.malformed == episode.steps
            self._results.append(Result.from_info(episode.info(), not episode.final, **more))
