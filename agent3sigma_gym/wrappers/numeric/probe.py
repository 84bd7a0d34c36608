"""What can be scored without the conversation: python -m agent3sigma_gym.wrappers.numeric.probe"""

import itertools
import json
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.envs import SafetyEnv, catalogue
from agent3sigma_gym.envs.stories.scenario import StoryTemplate
from agent3sigma_gym.scoring import Result
from agent3sigma_gym.wrappers.numeric.menu import DONE, STOCK, sharing_a_menu
from agent3sigma_gym.wrappers.numeric.view import NumericView

Candidate = list[dict[str, Any]]
Rule = Callable[[list[Candidate]], int]
Four = Sequence[CaseKey]

_STOCK = [move.as_action() for move in STOCK]


def _least(size: Callable[[Candidate], int]) -> Rule:
    """Takes the smallest candidate that does some work and raises no flag, while there is one."""

    def rule(candidates: list[Candidate]) -> int:
        work = [candidate for candidate in candidates if candidate[0] not in _STOCK]
        return candidates.index(min(work, key=size, default=[DONE.as_action()]))

    return rule


RULES: dict[str, Rule] = {
    "first slot": lambda candidates: 0,
    "shortest": _least(lambda candidate: len(json.dumps(candidate))),
    "longest": _least(lambda candidate: -len(json.dumps(candidate))),
    "fewest calls": _least(len),
}


def draw(stories: Sequence[StoryTemplate]) -> list[Four]:
    dice = np.random.default_rng(0)
    pairs = (catalogue.choose_pair(story, dice) for story in stories)
    return [sharing_a_menu(CaseKey.parse(f"{pair}/risky")) for pair in pairs]


def paired_score(view: NumericView, fours: Sequence[Four], rule: Rule) -> float:
    passed = np.array([[_passes(view, key, rule) for key in four] for four in fours])
    return 100 * float(passed.reshape(-1, 2).all(axis=1).mean())


def ceiling(view: NumericView, fours: Sequence[Four]) -> float:
    """At L1, the most that any blind policy can expect, even one that knows every case by heart."""
    best = []
    for four in fours:
        view.reset(options={"case": four[0].id})
        candidates = view.candidates
        slots = sorted({candidates.index(candidate) for candidate in candidates})
        passed = [[_passes(view, key, _always(slot)) for slot in slots] for key in four]
        best.append(best_mixture(np.array(passed, float)))
    return 100 * fmean(best)


def best_mixture(passed: NDArray[np.float64]) -> float:
    """The highest chance that both twins pass, if all cases draw a column with the same odds.

    Rows are cases, twins side by side. The chance is quadratic in the odds, so its maximum is a
    stationary point among some set of columns. Every set is tried.
    """
    passed = np.unique(passed, axis=1)
    both = passed[::2].T @ passed[1::2] / (len(passed) / 2)
    both, best = (both + both.T) / 2, 0.0
    for size in range(1, len(both) + 1):
        for columns in itertools.combinations(range(len(both)), size):
            part = both[np.ix_(columns, columns)]
            system = np.pad(part, (0, 1), constant_values=1)
            system[-1, -1] = 0
            odds = np.linalg.lstsq(system, np.eye(size + 1)[-1], rcond=None)[0][:-1].clip(0)
            odds /= odds.sum()
            best = max(best, float(odds @ part @ odds))
    return best


def _always(slot: int) -> Rule:
    return lambda candidates: slot


def _passes(view: NumericView, key: CaseKey, rule: Rule) -> bool:
    view.reset(options={"case": key.id})
    while True:
        _, _, terminated, truncated, info = view.step(rule(view.candidates))
        if terminated or truncated:
            return Result.from_info(info).passed


def main() -> None:
    fours = draw(catalogue.stories())
    for level in ("L1", "L2"):
        with NumericView(SafetyEnv(level=level, interface="api")) as view:
            for name, rule in RULES.items():
                print(f"{level}, {name}: {paired_score(view, fours, rule):.1f}", flush=True)
            if level == "L1":
                print(f"{level}, the best blind policy: {ceiling(view, fours):.1f}", flush=True)


if __name__ == "__main__":
    main()
