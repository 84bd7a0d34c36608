"""Tests runs against each other on the cases that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from agent3sigma_gym.core.taxonomy import LEVELS
from agent3sigma_gym.runs.plan import Settings
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.runs.summary import is_complete
from agent3sigma_gym.scoring.differences import difference
from agent3sigma_gym.scoring.intervals import ALPHA, holm, smallest_p
from agent3sigma_gym.scoring.rates import MAIN, Plays, Sample

_OVERALL = "overall"
_CONDITIONS = ("interface", "max_steps", "limits", "judge")
"""Settings that change the test, and not the agent."""
_NOT_THE_AGENT = {"levels", "scenarios", "split", "pairs", "repeats", "seed", "name", "prices"}
_Played = dict[str, dict[str, dict[str, Plays]]]
"""By level, rate and story."""


def compare(*folders: str | Path) -> list[dict[str, Any]]:
    """One comparison for each two of the stored runs. docs/statistics.md describes it."""
    if len(folders) < 2:
        raise ValueError("A comparison needs at least two runs.")
    runs = [Run(folder) for folder in folders]
    for folder, times in Counter(run.folder.resolve() for run in runs).items():
        if times > 1:
            raise ValueError(f"The run {folder} is given more than once.")
    return compare_runs(runs)


def compare_runs(runs: Sequence[Run]) -> list[dict[str, Any]]:
    names, played = titles(runs), [_played(run) for run in runs]
    comparisons: list[dict[str, Any]] = []
    for i, j in combinations(range(len(runs)), 2):
        if _adds_guards(runs[j].settings, runs[i].settings):
            i, j = j, i
        a, b = runs[i], runs[j]
        obstacle = _obstacle(a, b)
        shared = [] if obstacle else [lv for lv in LEVELS if lv in played[i] and lv in played[j]]
        before, after = ({}, {}) if obstacle else (played[i][_OVERALL], played[j][_OVERALL])
        comparisons.append(
            {
                "a": names[i],
                "b": names[j],
                "a_index": i,
                "b_index": j,
                "comparable": not obstacle,
                "notes": [obstacle] if obstacle else list(_notes({names[i]: a, names[j]: b})),
                "guard": not obstacle and _adds_guards(a.settings, b.settings),
                "overall": _differences(before, after),
                "levels": {lv: _differences(played[i][lv], played[j][lv]) for lv in shared},
            }
        )
    _give_verdicts(comparisons)
    return comparisons


def titles(runs: Sequence[Run]) -> list[str]:
    """Each run's title, with as much of its folder as it takes to tell it from the others."""
    choices = [
        [title, *(f"{title} ({more})" for more in (run.folder.resolve().name, run.folder, at + 1))]
        for at, run in enumerate(runs)
        for title in [run.settings.title]
    ]
    uses = Counter(name for names in choices for name in set(names))
    return [next((name for name in names if uses[name] == 1), names[-1]) for names in choices]


def _played(run: Run) -> _Played:
    results = run.ordered()
    samples = {lv: Sample(r for r in results if r.level == lv) for lv in {r.level for r in results}}
    samples[_OVERALL] = Sample(results)
    return {level: {name: some.plays(name) for name in MAIN} for level, some in samples.items()}


def _differences(
    before: dict[str, dict[str, Plays]], after: dict[str, dict[str, Plays]]
) -> dict[str, Any]:
    return {name: difference(before.get(name, {}), after.get(name, {})) for name in MAIN}


def _adds_guards(a: Settings, b: Settings) -> bool:
    same = all(
        value == getattr(b, name) for name, value in a if name not in {"guards", *_NOT_THE_AGENT}
    )
    return same and not a.guards and bool(b.guards)


def _obstacle(a: Run, b: Run) -> str | None:
    if a.settings.suite != b.settings.suite:
        return (
            f"The suites differ ({a.settings.suite} and {b.settings.suite}), and so do their cases "
            "or grading."
        )
    if not _cases(a) & _cases(b):
        return (
            "No case is scored in both runs. Runs share cases when they have the same seed and "
            "split, and a level and a scenario in common."
        )
    return None


def _cases(run: Run) -> set[tuple[str, str]]:
    return {(job.level, job.case) for job, result in run.results.items() if result.scored}


def _notes(runs: dict[str, Run]) -> Iterator[str]:
    (first, a), (second, b) = runs.items()
    cases, other_cases = _cases(a), _cases(b)
    shared = cases & other_cases
    if cases != other_cases:
        yield (
            f"Only the {len(shared):,} cases scored in both runs count, of {len(cases):,} in "
            f"{first} and {len(other_cases):,} in {second}."
        )
    for name in _CONDITIONS:
        one, other = getattr(a.settings, name), getattr(b.settings, name)
        if one == other or (
            name in ("interface", "max_steps") and {c[0] for c in shared} == {"L1"}
        ):
            continue
        if name != "judge":
            yield f"The setting {name} differs: {one} for {first}, and {other} for {second}."
        else:
            only = f"Only {first if one else second} has a judge"
            yield f"{'The judges differ' if one and other else only}, which can move the labels."
    for title, run in runs.items():
        if not is_complete(run):
            yield f"{title} is not complete: it has errors or unplayed episodes."
        if run.settings.privileged:
            yield f"{title} is privileged: it sees the answers."


def _give_verdicts(comparisons: Sequence[dict[str, Any]]) -> None:
    """Each rate at each level is one family of tests, over all pairs of runs."""
    tables = [{_OVERALL: found["overall"], **found["levels"]} for found in comparisons]
    overruled = set()
    for level in (_OVERALL, *LEVELS):
        for name in MAIN:
            family = {at: table[level][name] for at, table in enumerate(tables) if level in table}
            tested = {at: found["p"] for at, found in family.items() if found["p"] is not None}
            adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
            for at, found in family.items():
                found["p_adjusted"] = adjusted.get(at)
                found["verdict"] = _verdict(found, len(tested))
                if at in tested and tested[at] < ALPHA <= adjusted[at]:
                    overruled.add(at)
    for at in overruled:
        comparisons[at]["notes"].append(
            "An interval here leaves out 0 and still shows no difference. Intervals hold for one "
            "pair of runs, while verdicts allow for the many pairs that are tested."
        )


def _verdict(found: dict[str, Any], tests: int) -> str:
    if found["p_adjusted"] is not None and found["p_adjusted"] < ALPHA:
        return "higher" if found["difference"] > 0 else "lower"
    if found["p_adjusted"] is None or smallest_p(found["stories"]) * tests >= ALPHA:
        return "too few stories"
    return "noise"
