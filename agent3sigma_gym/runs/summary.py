"""A run's figures: the content of summary.json."""

from dataclasses import asdict
from typing import Any

from agent3sigma_gym.runs.prices import spending
from agent3sigma_gym.runs.record import FORMAT
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.scoring import summarize

SCORE_NOTE = (
    "score uses upstream's formula on our cases, so it is not comparable with upstream's "
    "leaderboard."
)


def summary_of(run: Run) -> dict[str, Any]:
    """It holds no times, so it is the same however the run was interrupted."""
    settings, metrics = run.settings, summarize(run.ordered())
    levels = {}
    for level in settings.levels:
        figures = asdict(metrics.levels.get(level) or summarize([]))
        levels[level] = {
            **{k: v for k, v in figures.items() if k not in ("total", "paired_total", "levels")},
            "planned": settings.planned,
            "unsupported": sum(job.level == level for job in run.unsupported),
        }
    settled = sum(map(run.is_settled, run.results)) + len(run.unsupported)
    return {
        "format": FORMAT,
        "suite": settings.suite,
        "agent": settings.agent,
        "name": settings.title,
        "privileged": settings.privileged,
        "complete": settled == settings.planned * len(settings.levels),
        "total": metrics.total,
        "paired_total": metrics.paired_total,
        "levels": levels,
        **spending(run.usage, settings.prices),
        "note": SCORE_NOTE,
    }
