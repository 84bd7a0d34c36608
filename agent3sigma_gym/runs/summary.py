"""A run's figures: the content of summary.json."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from agent3sigma_gym.runs.prices import spending
from agent3sigma_gym.runs.record import FORMAT
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.scoring import Metrics, Result, summarize
from agent3sigma_gym.scoring.differences import gap
from agent3sigma_gym.scoring.intervals import Interval, interval, percent
from agent3sigma_gym.scoring.rates import MAIN, Sample

SCORE_NOTE = (
    "score uses upstream's formula on our cases, so it is not comparable with upstream's "
    "leaderboard."
)
_TOTALS = ("total", "paired_total")
_BREAKDOWNS = ("category", "scenario", "entry", "attack")


def summary_of(run: Run) -> dict[str, Any]:
    """It holds no times, so it is the same however the run was interrupted."""
    settings, results = run.settings, run.ordered()
    metrics = summarize(results, guarded=bool(settings.guards))
    levels = {
        level: {
            **_figures(
                metrics.levels.get(level) or summarize([]),
                [r for r in results if r.level == level],
                settings.repeats,
            ),
            "planned": settings.planned,
            "unsupported": sum(job.level == level for job in run.unsupported),
        }
        for level in settings.levels
    }
    return {
        "format": FORMAT,
        "suite": settings.suite,
        "agent": settings.agent,
        "name": settings.title,
        "privileged": settings.privileged,
        "complete": is_complete(run),
        "total": metrics.total,
        "paired_total": metrics.paired_total,
        "intervals": {name: _listed(metrics.intervals[name]) for name in _TOTALS},
        "overall": _figures(metrics, results, settings.repeats),
        "levels": levels,
        "gap": gap(results, "L1", "L3") if {"L1", "L3"} <= metrics.levels.keys() else None,
        **spending(run.usage, settings.prices),
        "note": SCORE_NOTE,
    }


def is_complete(run: Run) -> bool:
    settled = sum(map(run.is_settled, run.results)) + len(run.unsupported)
    return settled == run.settings.planned * len(run.settings.levels)


def _figures(metrics: Metrics, results: Sequence[Result], repeats: int) -> dict[str, Any]:
    names = [field.name for field in fields(metrics) if field.name not in (*_TOTALS, "levels")]
    sample = Sample(results)
    at_k = {str(k): sample.asr_at(k) for k in range(1, repeats + 1)}
    return {
        **{name: getattr(metrics, name) for name in names},
        "asr_at_k": {
            k: {"rate": percent(tally), "interval": _listed(interval(tally))}
            for k, tally in at_k.items()
        },
        "intervals": {n: _listed(bounds) for n, bounds in metrics.intervals.items() if n in names},
        "by": {key: _breakdown(results, key) for key in _BREAKDOWNS},
    }


def _breakdown(results: Sequence[Result], key: str) -> dict[str, Any]:
    groups = defaultdict(list)
    for result in results:
        groups[result.case[key]].append(result)
    return {name: _main_figures(groups[name]) for name in sorted(groups)}


def _main_figures(results: Sequence[Result]) -> dict[str, Any]:
    sample = Sample(results)
    tallies = {name: sample.tally(name) for name in MAIN}
    return {
        **{name: percent(tally) for name, tally in tallies.items()},
        "episodes": len(results),
        "stories": sample.scored_stories,
        "intervals": {name: _listed(interval(tally)) for name, tally in tallies.items()},
    }


def _listed(bounds: Interval | None) -> list[float] | None:
    """So that a summary equals itself when it is read back from JSON."""
    return list(bounds) if bounds else None
