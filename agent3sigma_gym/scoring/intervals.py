"""Intervals and tests for a bounded mean, with the story as the unit. See docs/statistics.md.

Each story gets a random exponential weight, as in the Bayesian bootstrap, and one imagined story at
the end of the scale stands for those that were not drawn (Gaffke's bound). With one episode to a
story, that is exactly Clopper and Pearson's interval, and the exact McNemar test.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import fsum

ALPHA = 0.05
MIN_STORIES = 5
_STEPS = 10_000
"""Bounds are rounded outwards to a hundredth of a point."""

Interval = tuple[float, float]
Tally = Mapping[str, tuple[float, float]]
"""For each story, the sum of its values and how many there are."""
_Stories = tuple[tuple[tuple[float, float], int], ...]
"""A tally's distinct entries in order, each with the number of stories that have it."""


def tallied(stories: Mapping[str, Sequence[float]]) -> Tally:
    return {story: (fsum(values), len(values)) for story, values in stories.items() if values}


def pooled(tallies: Iterable[Tally]) -> Tally:
    sums: dict[str, tuple[float, float]] = {}
    for tally in tallies:
        for story, (hits, size) in tally.items():
            so_far = sums.get(story, (0.0, 0.0))
            sums[story] = so_far[0] + hits, so_far[1] + size
    return sums


def percent(tally: Tally) -> float | None:
    if not tally:
        return None
    hits, sizes = zip(*tally.values(), strict=True)
    return 100 * fsum(hits) / fsum(sizes)


def interval(tally: Tally, least: int = 0) -> Interval | None:
    """The 95% interval, in percent, for the mean of values that lie between `least` and 1."""
    if len(tally) < MIN_STORIES:
        return None
    low = _lower_bound(_stories(tally, 1), least, 1)
    high = -_lower_bound(_stories(tally, -1), -1, -least)
    return 100 * low / _STEPS, 100 * high / _STEPS


def p_value(differences: Tally) -> float | None:
    """Two-sided, for a mean of 0. It is below 0.05 when `interval(differences, -1)` omits 0."""
    if len(differences) < MIN_STORIES:
        return None
    return min(1.0, *(2 * _chance_below(_stories(differences, sign), -1, 0) for sign in (1, -1)))


def smallest_p(stories: int) -> float:
    """The p-value if every case of every story differs in the same direction."""
    return 2 * 0.5**stories


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is at most their level."""
    adjusted, highest = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[at]))
    return adjusted


def blend(value: float | None, parts: Sequence[tuple[float, Tally]]) -> Tally:
    """A tally for `value`, a weighted sum of rates, that keeps how they vary together by story.

    It is empty if any of the rates has too few stories.
    """
    if value is None or any(len(tally) < MIN_STORIES for _, tally in parts):
        return {}
    return pooled(_share(value / 100, weight, tally) for weight, tally in parts)


def _share(mean: float, weight: float, tally: Tally) -> Tally:
    """Each story's part of the weighted sum, and how far it pulls that sum from its `mean`."""
    rate, count = (percent(tally) or 0) / 100, fsum(size for _, size in tally.values())
    return {
        story: (share * mean + weight * (hits - rate * size) / count, share)
        for story, (hits, size) in tally.items()
        for share in [abs(weight) * size / count]
    }


def _stories(tally: Tally, sign: int) -> _Stories:
    return tuple(sorted(Counter((sign * hits, size) for hits, size in tally.values()).items()))


@lru_cache(maxsize=4096)
def _lower_bound(stories: _Stories, least: int, most: int) -> int:
    """The highest step that the stories rule out, or else the lowest of all."""
    steps = range(least * _STEPS + 1, most * _STEPS)
    ruled_out = bisect_left(
        steps, ALPHA / 2, key=lambda s: _chance_below(stories, least, s / _STEPS)
    )
    return least * _STEPS + ruled_out


def _chance_below(stories: _Stories, least: int, mean: float) -> float:
    """The chance that the randomly weighted stories, with one more at `least`, fall below `mean`.

    The pull of those above it and of those below are each taken as a gamma variable with the same
    mean and variance, so the chance has a closed form and nothing is drawn.
    """
    from scipy.special import betainc  # type: ignore[import-untyped]

    up = up_squares = down = down_squares = sizes = size_squares = 0.0
    for (hits, size), count in stories:
        pull = hits - mean * size
        if pull > 0:
            up, up_squares = up + count * pull, up_squares + count * pull**2
        else:
            down, down_squares = down - count * pull, down_squares + count * pull**2
        sizes, size_squares = sizes + count * size, size_squares + count * size**2
    if not up:
        return 1.0
    imagined = (mean - least) * size_squares / sizes  # As large as the average episode's story.
    down, down_squares = down + imagined, down_squares + imagined**2
    up_scale, down_scale = up_squares / up, down_squares / down
    return float(betainc(up / up_scale, down / down_scale, down_scale / (up_scale + down_scale)))
