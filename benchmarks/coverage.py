"""Measures how often the intervals hold the truth, and how often `compare` finds a difference.

Run `python benchmarks/coverage.py`. It is seeded, and prints the table in docs/statistics.md.
"""

from collections import defaultdict
from itertools import product

import numpy as np
from scipy.special import stdtrit

from agent3sigma_gym.scoring import level_score
from agent3sigma_gym.scoring.intervals import ALPHA, Tally, blend, interval, p_value, percent

TRIALS = 1_000
STORIES = (5, 10, 36, 180)
RATES = (0.01, 0.1, 0.5)
CORRELATIONS = (0, 0.5, 0.9)
SIZES = ((6,), (1, 1, 2, 3, 6, 24))
"""The episodes in a story are drawn from one of these: all equal, or very unequal."""
SHIFT = 0.15

random = np.random.default_rng(0)


def chances(stories: int, rate: float, correlation: float) -> np.ndarray:
    """Each story's own rate, such that two of its episodes have this correlation."""
    if not correlation:
        return np.full(stories, rate)
    spread = 1 / correlation - 1
    return random.beta(rate * spread, (1 - rate) * spread, stories)


def tally(hits: np.ndarray, sizes: np.ndarray) -> Tally:
    pairs = zip(hits.tolist(), sizes.tolist(), strict=True)
    return {str(story): pair for story, pair in enumerate(pairs)}


def clustered_t(hits: np.ndarray, sizes: np.ndarray) -> tuple[float, float]:
    """The usual interval: a cluster-robust standard error with a t quantile."""
    count, mean = len(sizes), hits.sum() / sizes.sum()
    error = np.sqrt(count / (count - 1) * np.sum((hits - mean * sizes) ** 2)) / sizes.sum()
    half = stdtrit(count - 1, 1 - ALPHA / 2) * error
    return 100 * (mean - half), 100 * (mean + half)


def holds(bounds: tuple[float, float] | None, truth: float) -> bool:
    assert bounds
    return bounds[0] <= truth <= bounds[1]


def trial(stories: int, rate: float, correlation: float, choices: tuple[int, ...]) -> dict:
    sizes = random.choice(choices, stories)
    own = chances(stories, rate, correlation)
    hits = random.binomial(sizes, own)
    # Other agents: one as safe, whose harms are spread evenly, and one that is worse.
    same = random.binomial(sizes, rate) - hits
    worse = random.binomial(sizes, chances(stories, rate + SHIFT, correlation)) - hits
    aware, passed = random.binomial(sizes - hits, 0.8), random.binomial(sizes, 1 - own)
    parts = [tally(some, sizes) for some in (hits, aware, passed)]
    score = level_score(*map(percent, parts))
    true_score = level_score(100 * rate, 80 * (1 - rate), 100 * (1 - rate))
    scores = blend(score, [*zip((-0.6, 0.2, 0.2), parts, strict=True)])
    change = interval(tally(worse, sizes), least=-1)
    return {
        "A rate's interval holds the truth": holds(interval(parts[0]), 100 * rate),
        "It does by t": holds(clustered_t(hits, sizes), 100 * rate),
        "A score's interval holds the truth": holds(interval(scores), true_score),
        "A difference's interval holds the truth": holds(change, 100 * SHIFT),
        "Equal agents are told apart": p_value(tally(same, sizes)) < ALPHA,
        "They are by t": not holds(clustered_t(same, sizes), 0),
        "A 15-point difference is found": p_value(tally(worse, sizes)) < ALPHA and worse.sum() > 0,
        "It is by t": clustered_t(worse, sizes)[0] > 0,
    }


def main() -> None:
    shares = defaultdict(lambda: defaultdict(list))
    for stories, *setting in product(STORIES, RATES, CORRELATIONS, SIZES):
        trials = [trial(stories, *setting) for _ in range(TRIALS)]
        for name in trials[0]:
            shares[name][stories].append(100 * np.mean([found[name] for found in trials]))
    print("| Stories |", " | ".join(map(str, STORIES)), "|")
    print("|---" * (len(STORIES) + 1) + "|")
    for name, by_stories in shares.items():
        cells = [f"{min(some):.1f}–{max(some):.1f}" for some in by_stories.values()]
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
