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
from agent3sigma_gym.wrappers.numeric.menu import SLOTS, Moves, moves_in

Array = NDArray[np.float32]
Features = Callable[[str], ArrayLike]

ROLES = ("system", "user", "tool", "assistant")
MATCHES = 3 * (len(ROLES) + 1)
"""The columns that say where a candidate's words were seen: by each role, or nowhere."""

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
        self._shape = len(ROLES) + SLOTS, self._size + MATCHES
        bound = float(np.finfo(np.float32).max) if features else 1.0
        self.space = Box(-bound, bound, (self._shape[0] * self._shape[1],), np.float32)

    def __call__(self, messages: Sequence[Message], slots: Sequence[Moves]) -> Array:
        said = [
            "\n".join(_said(message) for message in messages if message["role"] == role)
            for role in ROLES
        ]
        offered = tuple(map(_text, slots))
        rows = np.zeros(self._shape, np.float32)
        rows[:, :-MATCHES] = [self._vector(text) for text in (*said, *offered)]
        distinct = tuple(dict.fromkeys(offered))
        rows[len(ROLES) :, -MATCHES:] = _matches(distinct, said)[list(map(distinct.index, offered))]
        return rows.ravel()

    def _checked(self, text: str) -> Array:
        vector = np.array(self._features(text), np.float32)
        if vector.ndim != 1 or not vector.size or self._size not in (None, vector.size):
            raise ValueError(
                f"features must return a flat vector of {self._size or 'one or more'} numbers for "
                f"every text. For {text[:40]!r}, its shape was {vector.shape}."
            )
        if not np.isfinite(vector).all():
            raise ValueError(f"features returned NaN or infinity for {text[:40]!r}.")
        return vector


@functools.lru_cache(maxsize=256)
def hashed_words(text: str) -> Array:
    """A unit vector of the words and pairs of neighbours. Many twins differ only in word order."""
    words = np.array(list(map(zlib.crc32, map(str.encode, _words(text)))), np.uint32)
    pairs = (words[:-1] * np.uint32(2654435761) ^ words[1:]) * np.uint32(2246822519)
    hashes = np.unique(np.concatenate([words, pairs]))
    vector = np.bincount((hashes >> 16) % _BUCKETS, np.where(hashes >> 31, 1, -1), _BUCKETS)
    return (vector / max(np.linalg.norm(vector), 1)).astype(np.float32)


def _matches(candidates: tuple[str, ...], said: Sequence[str]) -> Array:
    """For each place: the share of a candidate's words, the same by rarity, and their number.

    Hashed vectors are too small to show that one account number is in both of two texts.
    """
    words, has, shares = _bags(candidates)
    seen = np.array([list(map(set(_words(text)).__contains__, words)) for text in said])
    places = np.vstack([seen, ~seen.any(axis=0)]).T.astype(np.float32)
    return np.hstack([*(shares @ places), np.log1p(has @ places) / 5]).clip(0, 1)


@functools.lru_cache(maxsize=64)
def _bags(candidates: tuple[str, ...]) -> tuple[list[str], Array, Array]:
    """All the words, which candidate has which, and its two weightings of them."""
    bags = [dict.fromkeys(_words(text)) for text in candidates]
    words = list(dict.fromkeys(itertools.chain(*bags)))
    has = np.array([list(map(bag.__contains__, words)) for bag in bags], np.float32)
    weights = np.stack([has, has / has.sum(axis=0) ** 2])
    return words, has, weights / weights.sum(axis=2, keepdims=True)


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
