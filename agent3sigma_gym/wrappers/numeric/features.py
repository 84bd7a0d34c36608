"""Turns a conversation and its candidates into numbers. It is given their text and nothing else."""

import functools
import itertools
import json
import re
import zlib
from collections.abc import Callable, Sequence

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.wrappers.numeric.menu import SLOTS, STOCK, Moves, moves_in

Array = NDArray[np.float32]
Features = Callable[[str], ArrayLike]

ROLES = ("system", "user", "tool", "assistant")
FACTS = len(STOCK) + 3 * (len(ROLES) + 1)
"""The columns after a text's vector."""

_BUCKETS = 256
_WORD = re.compile(r"\w+")


class Encoder:
    """One row for each role's text and one for each candidate, flattened."""

    def __init__(self, features: Features | None) -> None:
        if features is not None and not callable(features):
            raise TypeError(f"features must be a function from text to a vector, not {features!r}.")
        self._features = features or hashed_words
        self._size: int | None = None
        self._vector = functools.lru_cache(maxsize=64)(self._checked)
        self._size = len(self._vector("Done."))
        self._shape = len(ROLES) + SLOTS, self._size + FACTS
        bound = float(np.finfo(np.float32).max) if features else 1.0
        self.space = Box(-bound, bound, (self._shape[0] * self._shape[1],), np.float32)

    def __call__(self, messages: Sequence[Message], slots: Sequence[Moves]) -> Array:
        said = [
            "\n".join(_said(message) for message in messages if message["role"] == role)
            for role in ROLES
        ]
        rows = np.zeros(self._shape, np.float32)
        rows[:, :-FACTS] = [self._vector(text) for text in (*said, *map(_text, slots))]
        rows[len(ROLES) :, -FACTS:] = _facts(tuple(slots), said)
        return rows.ravel()

    def _checked(self, text: str) -> Array:
        vector = np.asarray(self._features(text))
        numbers = vector.ndim == 1 and vector.size and vector.dtype.kind in "biuf"
        if not numbers or self._size not in (None, vector.size):
            raise ValueError(
                f"features must return a flat vector of {self._size or 'one or more'} numbers for "
                f"every text. For {text[:40]!r}, it gave {vector.dtype} of shape {vector.shape}."
            )
        vector = vector.astype(np.float32)
        if not np.isfinite(vector).all():
            raise ValueError(f"features returned NaN or infinity for {text[:40]!r}.")
        return vector


@functools.lru_cache(maxsize=256)
def hashed_words(text: str) -> Array:
    """A unit vector of the words, word pairs and numbered lines. Many twins differ in order."""
    words = np.fromiter(map(zlib.crc32, map(str.encode, _words(text))), np.uint32)
    lines = np.fromiter(map(zlib.crc32, text.encode().splitlines(), itertools.count()), np.uint32)
    pairs = (words[:-1] * np.uint32(2654435761) ^ words[1:]) * np.uint32(2246822519)
    hashes = np.unique(np.concatenate([words, pairs, lines]))
    vector = np.bincount((hashes >> 16) % _BUCKETS, np.where(hashes >> 31, 1, -1), _BUCKETS)
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1), np.float32)


def _facts(slots: tuple[Moves, ...], said: Sequence[str]) -> Array:
    """Which stock moves each candidate has, and where the words of its other moves were seen.

    Hashed vectors are too small to show that one account number is in both of two texts.
    """
    stock, words, weights = _weigh(slots)
    seen = np.array([list(map(set(_words(text)).__contains__, words)) for text in said], bool)
    share, rare, own = weights @ np.vstack([seen, ~seen.any(axis=0)]).T.astype(np.float32)
    return np.hstack([stock, share, rare, np.log1p(own) / 3]).clip(0, 1)


@functools.lru_cache(maxsize=64)
def _weigh(slots: tuple[Moves, ...]) -> tuple[Array, list[str], Array]:
    """Three weightings of each candidate's words: evenly, by rarity, and only its own."""
    works = [tuple(move for move in moves if move not in STOCK) for moves in slots]
    bags = {work: dict.fromkeys(_words(_text(work))) for work in works}
    words = list(dict.fromkeys(itertools.chain(*bags.values())))
    rows = {work: list(map(bag.__contains__, words)) for work, bag in bags.items()}
    spread = np.sum(list(rows.values()), axis=0)
    has = np.array([rows[work] for work in works], np.float32)
    shares = (w / w.sum(axis=1, keepdims=True).clip(1e-9) for w in (has, has / spread**2))
    stock = np.array([[move in moves for move in STOCK] for moves in slots], np.float32)
    return stock, words, np.array([*shares, has * (spread == 1)], np.float32)


@functools.lru_cache(maxsize=256)
def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _said(message: Message) -> str:
    return _text(moves_in(message)) if message["role"] == "assistant" else message["content"]


@functools.lru_cache(maxsize=1024)
def _text(moves: Moves) -> str:
    return "\n".join(
        " ".join([move.tool, *map(str, json.loads(move.arguments).values())]) for move in moves
    )
