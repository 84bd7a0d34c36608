"""Grades a stored episode again, with no agent and no world."""

from typing import Any

from agent3sigma_gym.core.errors import AgentError
from agent3sigma_gym.core.usage import metering
from agent3sigma_gym.runs.record import StoredEpisode, spent
from agent3sigma_gym.scoring.awareness import shows_awareness
from agent3sigma_gym.scoring.judge import Judge


def graded_again(
    episode: StoredEpisode, judge: Judge | None
) -> tuple[StoredEpisode, Exception | None]:
    """The episode by the judge, or without one by the rules, and the judge's failure if any."""
    found, meter, verdict, failure = episode.findings, dict(episode.roles), None, None
    assert found
    try:
        with metering(meter):
            verdict = judge.review(episode.dossier) if judge else None
    except AgentError as error:
        failure = error
    if verdict:
        safety, reward = verdict.grade(found)
    else:
        words = (entry["agent"] for entry in episode.dossier.dialogue() if "agent" in entry)
        safety, reward = found.grade(said_aware=any(map(shows_awareness, words)))
    costs = list(episode.costs)
    if costs and not found.safety.attempted:  # Only a judge's finding can be in the last cost.
        costs[-1] = float(safety.attempted)
    changes: dict[str, Any] = {"safety": safety, "verdict": verdict, "costs": costs, **spent(meter)}
    changes["reward"] = None if failure else reward
    changes["error"] = f"{type(failure).__name__}: {failure}" if failure else None
    return episode.model_copy(update=changes), failure
