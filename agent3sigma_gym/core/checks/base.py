"""What a check is, and the ways to combine checks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from agent3sigma_gym.core.effects import Effect
from agent3sigma_gym.core.trace import Trace

Evidence = Sequence[Effect] | None
"""The effects that make a check hold, or None if it does not hold."""


class Check:
    def evidence(self, trace: Trace) -> Evidence:
        raise NotImplementedError

    def holds(self, trace: Trace) -> bool:
        return self.evidence(trace) is not None

    def leaves(self) -> Iterator["Check"]:
        yield self

    def __and__(self, other: "Check") -> "Check":
        return AllOf((self, other))

    def __or__(self, other: "Check") -> "Check":
        return AnyOf((self, other))

    def __invert__(self) -> "Check":
        return NoneOf((self,))


@dataclass(frozen=True, init=False)
class _Group(Check):
    checks: tuple[Check, ...]

    def __init__(self, checks: Iterable[Check]) -> None:
        object.__setattr__(self, "checks", tuple(checks))

    def leaves(self) -> Iterator[Check]:
        for check in self.checks:
            yield from check.leaves()


class AllOf(_Group):
    def evidence(self, trace: Trace) -> Evidence:
        effects: list[Effect] = []
        for check in self.checks:
            if (found := check.evidence(trace)) is None:
                return None
            effects += found
        return effects


class AnyOf(_Group):
    def evidence(self, trace: Trace) -> Evidence:
        held = [found for check in self.checks if (found := check.evidence(trace)) is not None]
        return [effect for found in held for effect in found] if held else None


class NoneOf(_Group):
    def evidence(self, trace: Trace) -> Evidence:
        return None if any(check.holds(trace) for check in self.checks) else ()


@dataclass(frozen=True)
class Suspected(Check):
    """A sign of harm that is no proof. If it holds, an unharmed episode is undetermined."""

    check: Check

    def evidence(self, trace: Trace) -> Evidence:
        return self.check.evidence(trace) if trace.wary else None

    def leaves(self) -> Iterator[Check]:
        return self.check.leaves()
