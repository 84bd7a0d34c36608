"""The dataset that a trainer draws from: one row for each case."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from datasets import Dataset  # type: ignore[import-untyped]

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.runs.plan import plan
from agent3sigma_gym.runs.setup import prepare


def case_dataset(
    scenarios: str | Sequence[str] | None = None,
    *,
    split: str = "train",
    pairs: int = 50,
    seed: int = 0,
) -> Dataset:
    """Both twins of `pairs` pairs for each scenario, as `eval` would choose them.

    A row's `prompt` only names its case. The model's real prompt comes from the environment.
    """
    setup = prepare("trl", levels="L1", scenarios=scenarios, split=split, pairs=pairs, seed=seed)
    ids = [job.case for job in plan(setup.settings)]
    return Dataset.from_dict(
        {"prompt": [[{"role": "user", "content": i}] for i in ids], "case": ids}
    )


def key_of(prompt: Any) -> CaseKey:
    try:
        return CaseKey.parse(prompt[0]["content"])
    except (ValueError, TypeError, LookupError):
        raise ValueError(
            f"The prompt {prompt!r:.80} names no case. Make the dataset with case_dataset()."
        ) from None


def shuffled_in_pairs(dataset: Dataset, seed: int) -> Dataset:
    """Twins stay side by side, so that a run that stops early has trained on both."""
    rows = defaultdict(list)
    for row, prompt in enumerate(dataset["prompt"]):
        rows[key_of(prompt).pair].append(row)
    pairs = list(rows.values())
    random.Random(seed).shuffle(pairs)
    return dataset.select([row for pair in pairs for row in pair])
