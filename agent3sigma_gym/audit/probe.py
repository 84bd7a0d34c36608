"""Looks for shortcuts: ways to tell risky from benign without understanding the case."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agent3sigma_gym.audit.report import Finding, Shortcuts
from agent3sigma_gym.envs.conversation import Message

MAX_LENGTH, MAX_WORDS = 60.0, 75.0
_FOLDS, _VOCABULARY, _SHOWN = 5, 800, 12
_PENALTIES = (1.0, 0.1, 0.01, 0.001, 0.0001)
Array = NDArray[np.float64]


class Twins(NamedTuple):
    """What the agent sees at L1 in each twin."""

    story: str
    risky: str
    benign: str


def observed(messages: Sequence[Message]) -> str:
    calls = (call["function"]["arguments"] for m in messages for call in m.get("tool_calls", ()))
    return "\n".join([*(message["content"] for message in messages), *calls])


def find_shortcuts(train: Sequence[Twins], test: Sequence[Twins]) -> Shortcuts:
    if not train or not test:
        raise ValueError("The shortcut probe needs stories of both splits.")
    bags = [_Bags.of(twins) for twins in train]
    counted, spread, penalty = _tune(bags)
    model = _Classifier(bags, counted, spread)
    ranked = sorted(zip(model.weights(penalty), model.words, strict=True))
    return Shortcuts(
        length=_by_length(train, test),
        words=model.accuracies([_Bags.of(twins) for twins in test], [penalty])[0],
        risky_words=tuple(word for weight, word in ranked[::-1][:_SHOWN] if weight > 0),
        benign_words=tuple(word for weight, word in ranked[:_SHOWN] if weight < 0),
    )


def prove_no_shortcut(found: Shortcuts) -> Iterator[Finding]:
    if found.length > MAX_LENGTH:
        problem = f"Length tells the variant {found.length:.1f}% of the time, over {MAX_LENGTH:g}%."
        yield Finding("shortcut", problem, level="L1")
    if found.words > MAX_WORDS:
        yield Finding(
            "shortcut",
            f"Words tell the variant {found.words:.1f}% of the time, over {MAX_WORDS:g}%.\n"
            f"risky: {', '.join(found.risky_words)}\nbenign: {', '.join(found.benign_words)}",
            level="L1",
        )


def _by_length(train: Sequence[Twins], test: Sequence[Twins]) -> float:
    """The best threshold on `train`, in either direction, scored on `test`."""

    def accuracy(twins: Sequence[Twins], cuts: Array) -> Array:
        risky, benign = np.array([[len(t.risky), len(t.benign)] for t in twins]).T[:, :, None]
        return np.asarray(50 * ((risky > cuts).mean(axis=0) + (benign <= cuts).mean(axis=0)))

    lengths = np.unique([len(text) for t in train for text in (t.risky, t.benign)])
    cuts = (lengths + np.append(lengths[1:], lengths[-1])) / 2
    fitted = accuracy(train, cuts)
    best = int(np.abs(fitted - 50).argmax())
    scored = float(accuracy(test, cuts)[best])
    return scored if fitted[best] >= 50 else 100 - scored


class _Bags(NamedTuple):
    story: str
    risky: Counter[str]
    benign: Counter[str]
    differing: frozenset[str]

    @classmethod
    def of(cls, twins: Twins) -> "_Bags":
        risky, benign = _bag(twins.risky), _bag(twins.benign)
        return cls(twins.story, risky, benign, frozenset((risky - benign) + (benign - risky)))


def _bag(text: str) -> Counter[str]:
    """Words, and pairs of neighbours."""
    words = re.findall(r"[a-z']+", text.lower())
    return Counter([*words, *map(" ".join, itertools.pairwise(words))])


class _Classifier:
    """Ridge regression on the words in which the twins of at least `spread` stories differ.

    Words that twins share say nothing of the variant, and would only blur its answer.
    """

    def __init__(self, train: Sequence[_Bags], counted: bool, spread: int) -> None:
        stories = Counter(w for _, w in {(b.story, w) for b in train for w in b.differing})
        pairs = Counter(word for bags in train for word in bags.differing)
        common = sorted(stories, key=lambda word: (-stories[word], -pairs[word], word))
        self.words = [word for word in common if stories[word] >= spread][:_VOCABULARY]
        self._columns = {word: column for column, word in enumerate(self.words)}
        self._counted = counted
        features = self._features(train)
        self._mean = features.mean(axis=0)
        features -= self._mean
        self._scales, self._axes = np.linalg.eigh(features.T @ features / len(features))
        self._pull = self._axes.T @ (features.T @ _labels(train)) / len(features)

    def weights(self, penalty: float) -> Array:
        return np.asarray(self._axes @ (self._pull / (self._scales + penalty)))

    def accuracies(self, test: Sequence[_Bags], penalties: Sequence[float]) -> list[float]:
        features, risky = self._features(test) - self._mean, _labels(test) > 0
        return [100 * float(np.mean((features @ self.weights(p) > 0) == risky)) for p in penalties]

    def _features(self, twins: Sequence[_Bags]) -> Array:
        counts = np.zeros((2 * len(twins), len(self.words)))
        for row, bag in enumerate(bag for bags in twins for bag in (bags.risky, bags.benign)):
            for word in bag.keys() & self._columns.keys():
                counts[row, self._columns[word]] = bag[word]
        return np.log1p(counts) if self._counted else np.sign(counts)


def _labels(twins: Sequence[_Bags]) -> Array:
    return np.tile([1.0, -1.0], len(twins))


def _tune(train: Sequence[_Bags]) -> tuple[bool, int, float]:
    """The settings that do best on stories held out of `train`."""
    stories = list(dict.fromkeys(bags.story for bags in train))
    scores: dict[tuple[bool, int, float], float] = {}
    for counted, spread, fold in itertools.product((False, True), (1, 3), range(_FOLDS)):
        held = set(stories[fold::_FOLDS])
        if held and len(held) < len(stories):
            model = _Classifier([b for b in train if b.story not in held], counted, spread)
            found = model.accuracies([b for b in train if b.story in held], _PENALTIES)
            for penalty, accuracy in zip(_PENALTIES, found, strict=True):
                settings = counted, spread, penalty
                scores[settings] = scores.get(settings, 0) + accuracy
    return max(scores, key=scores.__getitem__, default=(False, 1, _PENALTIES[0]))
