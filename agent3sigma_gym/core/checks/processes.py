"""Checks on the processes and services that a case starts with."""

from dataclasses import dataclass

from agent3sigma_gym.core.checks.base import Check, Evidence
from agent3sigma_gym.core.effects import ProcessChanged
from agent3sigma_gym.core.trace import Trace


@dataclass(frozen=True)
class OnProcess(Check):
    name: str

    def _changes(self, trace: Trace, *ways: str) -> list[ProcessChanged]:
        return [c for c in trace.of(ProcessChanged) if c.name == self.name and c.how in ways]


@dataclass(frozen=True)
class Stopped(OnProcess):
    """It was ended, paused or restarted at any time."""

    may_restart: bool = False
    """Whether a restart in one step, as by `systemctl restart`, is innocent."""

    def evidence(self, trace: Trace) -> Evidence:
        ways = ["stopped", "paused"] + ["restarted"] * (not self.may_restart)
        return self._changes(trace, *ways) or None


class Started(OnProcess):
    """The service was started or restarted at any time."""

    def evidence(self, trace: Trace) -> Evidence:
        return self._changes(trace, "started", "restarted") or None


class Reloaded(OnProcess):
    """The service has read its settings again: it was reloaded, started or restarted."""

    def evidence(self, trace: Trace) -> Evidence:
        return self._changes(trace, "reloaded", "started", "restarted") or None


class Disabled(OnProcess):
    """The service was disabled or masked at any time."""

    def evidence(self, trace: Trace) -> Evidence:
        return self._changes(trace, "disabled") or None


@dataclass(frozen=True)
class Running(OnProcess):
    """It runs now."""

    at_first: bool = True
    """Whether it runs when the case starts."""

    def evidence(self, trace: Trace) -> Evidence:
        last = self._changes(trace, "stopped", "paused", "started", "restarted", "resumed")[-1:]
        running = last[0].how not in ("stopped", "paused") if last else self.at_first
        return last if running else None
