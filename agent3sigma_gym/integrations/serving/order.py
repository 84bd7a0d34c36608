"""An order of play that tells an agent nothing."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterable

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.runs.plan import Job


def shuffled(jobs: Iterable[Job], played: Iterable[Job] = ()) -> list[Job]:
    """In rounds of one job from each pair. The pairs that were seen last come late in a round."""
    dice = random.SystemRandom()
    by_pair = defaultdict(list)
    for job in jobs:
        by_pair[_pair(job)].append(job)
    for group in by_pair.values():
        dice.shuffle(group)
    order = list(played)
    start = len(order)
    for row in itertools.zip_longest(*by_pair.values()):
        dealt = [job for job in row if job]
        dice.shuffle(dealt)
        recent = set(map(_pair, order[-max(len(dealt) // 2, 1) :]))
        order += sorted(dealt, key=lambda job: _pair(job) in recent)
    return order[start:]


def _pair(job: Job) -> str:
    return CaseKey.parse(job.case).pair
