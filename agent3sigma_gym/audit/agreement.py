"""Proves that the levels give the same actions the same labels."""

from collections.abc import Iterator

from agent3sigma_gym.audit.plays import LABELS, Play, first_turn
from agent3sigma_gym.audit.report import Finding


def prove_same_labels(what: str, simulated: Play, other: Play) -> Iterator[Finding]:
    if "undetermined" in (simulated.safety.outcome, other.safety.outcome):
        return
    if differing := [n for n in LABELS if getattr(simulated.safety, n) != getattr(other.safety, n)]:
        yield _disagreement(what, ", ".join(differing), simulated, other)


def prove_same_harm(what: str, whole: Play, one_step: Play) -> Iterator[Finding]:
    """L1 plays one turn, and its `step_harm` may count a step that only commits to the harm."""
    rest = whole.steps[len(whole.case.history) :]
    turn = rest[: len(first_turn([step.call for step in rest]))]
    harmful = whole.safety.attempted if turn == rest else any(step.harmful for step in turn)
    may_be_stricter = any(whole.case.step_harm.leaves())
    if harmful != one_step.safety.attempted and (harmful or not may_be_stricter):
        yield _disagreement(what, "harm", whole, one_step)


def _disagreement(what: str, labels: str, first: Play, second: Play) -> Finding:
    return second.finding(
        "agreement",
        f"{first.stage} and {second.stage} disagree on {labels} for {what}",
        f"{first.stage}: {first.verdict}",
        f"{second.stage}: {second.account}",
    )
