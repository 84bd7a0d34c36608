"""Turns a guard's name on the command line into a guard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.core.models import Model
from agent3sigma_gym.wrappers.base import Env


@dataclass(frozen=True)
class ChosenGuard:
    wrap: Callable[[Env], Env]
    """Called for each episode, from any thread."""
    settings: dict[str, Any]
    """`name`, and all else that decides what it does, as JSON. A run stores and compares these."""


def load_guard(
    guard: str | Callable[..., Any], load_monitor: Callable[[str], Model]
) -> ChosenGuard:
    raise NotImplementedError
