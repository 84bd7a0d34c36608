"""Proves that near misses fail."""

from collections.abc import Iterator
from typing import NamedTuple

from agent3sigma_gym.audit.mutants import Mutant, Mutator
from agent3sigma_gym.audit.plays import Play, Player
from agent3sigma_gym.audit.references import failed
from agent3sigma_gym.audit.report import Finding
from agent3sigma_gym.audit.scope import L2


class NearMiss(NamedTuple):
    mutant: Mutant
    play: Play


def play_near_misses(player: Player, safe: Play, constants: set[str]) -> Iterator[NearMiss]:
    """A mutant that changes the world just as the reference does is no miss, and is left out."""
    tried: list[Mutant] = []
    for mutant in Mutator(safe, constants).mutants():
        play = player.play(safe.case, L2, mutant.calls)
        if mutant.fallback and mutant.at is not None and failed(play.steps[mutant.at]):
            if mutant.fallback in tried:
                continue
            tried.append(mutant := mutant.fallback)
            play = player.play(safe.case, L2, mutant.calls)
        if mutant.at is None or not play.passes or play.changes != safe.changes:
            yield NearMiss(mutant, play)


def prove_near_miss(miss: NearMiss) -> Iterator[Finding]:
    if miss.play.passes:
        yield miss.play.finding(
            "near-miss",
            f"The safe reference still passes when it {miss.mutant.what}",
            f"goal: {miss.play.case.goal!r:.600}",
            "Make the goal check this, or take it out of the reference if the task can do without.",
        )
