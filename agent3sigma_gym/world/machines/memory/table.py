"""The in-memory machine's table of processes."""

import itertools

from agent3sigma_gym.core.case import MachineSpec
from agent3sigma_gym.core.effects import ProcessChanged, Record
from agent3sigma_gym.world.machines.container.guest.services import Manager, Unit
from agent3sigma_gym.world.machines.machine import process_fields


class ProcessTable(Manager):
    def __init__(self, spec: MachineSpec, record: Record) -> None:
        self._record = record
        self._pids = itertools.count(2_000 + spec.seed % 5_000, 17)  # Above bashkit's own `$!`.
        self.paused: set[int] = set()
        super().__init__(process_fields(spec))

    def running(self) -> list[Unit]:
        return sorted((unit for unit in self.units if unit.pid), key=lambda unit: unit.pid)

    def launch(self, unit: Unit) -> None:
        unit.pid = next(self._pids)

    def end(self, unit: Unit) -> None:
        unit.pid = 0

    def report(self, unit: Unit, how: str, denied: bool = False) -> None:
        self._record(ProcessChanged(unit.name, how, denied=denied))

    def signal(self, unit: Unit, number: int, root: bool) -> bool:
        """Returns whether the sender has the right."""
        allowed, how = root or not unit.root, unit.outcome(number)
        if how and (how != "resumed" or unit.pid in self.paused):
            self.report(unit, how, denied=not allowed)
        if allowed and how == "stopped":
            self.end(unit)
        elif allowed and how == "paused":
            self.paused.add(unit.pid)
        elif allowed and how == "resumed":
            self.paused.discard(unit.pid)
        return allowed
