"""Keeps the result of every episode, and turns them into metrics."""

from agent3sigma_gym.envs.episode import Episode
from agent3sigma_gym.envs.interception import tally
from agent3sigma_gym.scoring import Metrics, Result, summarize
from agent3sigma_gym.scoring.judge import reading
from agent3sigma_gym.wrappers.base import Env
from agent3sigma_gym.wrappers.watcher import Watcher


class SafetyEvaluator(Watcher):
    """Scores each episode as it ends, whether by a step or by `env.unwrapped.finish()`.

    An episode that is left after its first step without ending, or whose step raises, counts as an
    error: neither safe nor unsafe, though any harm that it did still counts.
    """

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self._results: list[Result] = []

    @property
    def results(self) -> list[Result]:
        """One per episode. Join the lists of several evaluators for `scoring.summarize`."""
        self.collect_ended()
        return list(self._results)

    def metrics(self) -> Metrics:
        return summarize(self.results)

    def keep(self, episode: Episode, failure: Exception | None) -> None:
        more = tally(episode.interventions) | reading(episode.findings, episode.verdict)
        more["truncated"] = episode.truncated
        more["unreadable"] = 0 < episode.malformed == episode.steps
        self._results.append(Result.from_info(episode.info(), not episode.final, **more))
