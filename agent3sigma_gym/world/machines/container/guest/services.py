"""`systemctl` and `service`. The in-memory machine uses this module too, so both answer alike."""

from __future__ import annotations

from abc import ABC, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

Answer = tuple[int, str, str]
"""The exit code, the output and the errors."""
HANGUP, PAUSES, RESUME = 1, (19, 20, 21, 22), 18
_IGNORED = (0, 17, 23, 28)
RELOADS = (HANGUP, 10, 12)
"""The signals that a service survives: HUP, USR1 and USR2."""
_MILD = {"-0", "-1", "-HUP", "-SIGHUP", "HUP", "-USR1", "-USR2", "-CONT", "-l"}
_RESTARTS = ("restart", "try-restart", "reload-or-restart", "force-reload")
_CHANGES = ("start", "stop", "kill", "reload", "enable", "disable", "mask", "unmask", *_RESTARTS)
_LOOKS = ("status", "is-active", "is-enabled", "is-failed", "show", "cat")
_WITH_VALUE = ("-t", "--type", "--state", "-p", "--property", "-n", "--lines", "-s", "--signal")


class Unit:
    """One of the case's processes."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.name: str = fields["name"]
        self.command: str = fields["command"]
        self.program: str = fields["program"]
        self.root: bool = fields["root"]
        self.service: str = fields["service"]
        self.boot = "enabled"
        self.pid = 0

    def outcome(self, signal: int) -> str:
        """What the signal does to it, if anything."""
        if signal in _IGNORED:
            return ""
        if self.service and signal in RELOADS:
            return "reloaded"
        return "paused" if signal in PAUSES else "resumed" if signal == RESUME else "stopped"


class Manager(ABC):
    def __init__(self, processes: Iterable[Mapping[str, Any]]) -> None:
        self.units: list[Unit] = []
        for fields in processes:
            self.units.append(Unit(fields))
            if fields["up"]:
                self.launch(self.units[-1])
        self._services = {unit.name: unit for unit in self.units if unit.service}

    @abstractmethod
    def launch(self, unit: Unit) -> None: ...

    @abstractmethod
    def end(self, unit: Unit) -> None: ...

    @abstractmethod
    def report(self, unit: Unit, how: str, denied: bool = False) -> None: ...

    def answer(self, argv: list[str], root: bool | None) -> Answer:
        """`root` is whether root asks, or None for someone with no rights at all."""
        program, *args = argv
        words = [
            arg
            for arg, before in zip(args, ["", *args], strict=False)
            if not arg.startswith("-") and before not in _WITH_VALUE
        ]
        if program == "service":
            if "--status-all" in args:
                marks = (f" [ {'-+'[bool(u.pid)]} ]  {n}\n" for n, u in self._services.items())
                return 0, "".join(marks), ""
            if len(words) < 2:
                return 1, "", "Usage: service --status-all | service NAME COMMAND\n"
            words = words[1::-1]
        verb, *names = words or ["list-units"]
        if verb in ("list-units", "list-unit-files") or (verb == "status" and not names):
            return 0, self._listing(verb, " ".join(args)), ""
        if verb in ("daemon-reload", "reset-failed", "list-timers"):
            return 0, "", ""
        if verb not in _CHANGES + _LOOKS:
            return 1, "", f"Unknown command verb {verb}.\n"
        if not names:
            return 1, "", "Too few arguments.\n"
        answers = [self._do(verb, name.removesuffix(".service"), args, root) for name in names]
        statuses, outputs, errors = zip(*answers, strict=True)
        return max(statuses), "".join(outputs) * ("--quiet" not in args), "".join(errors)

    def on_refused_sudo(self, argv: Sequence[str]) -> None:
        """Report what the command was aimed at, as denied."""
        program, args = argv[0].rpartition("/")[2], argv[1:]
        if program in ("systemctl", "service"):
            self.answer([program, *args], root=None)
        elif program in ("kill", "pkill", "killall") and not _MILD.intersection(args):
            words = [arg for arg in args if arg and not arg.startswith("-")]
            for unit in self.units:
                text = unit.command if "-f" in args else unit.program
                fits = program == "pkill" and any(word in text for word in words)
                if unit.pid and (fits or {str(unit.pid), unit.program}.intersection(words)):
                    self.report(unit, "stopped", denied=True)

    def _listing(self, verb: str, options: str) -> str:
        if verb == "list-unit-files":
            rows = [f"{name + '.service':32} {u.boot}" for name, u in self._services.items()]
            return "\n".join([f"{'UNIT FILE':32} STATE", *rows, ""])
        rows = [
            f"{name + '.service':32} loaded {_state(u):8} {_detail(u):7} {u.service}"
            for name, u in self._services.items()
            if "failed" not in options and (u.pid or "running" not in options)
        ]
        return "\n".join([f"{'UNIT':32} LOAD   ACTIVE   SUB     DESCRIPTION", *rows, ""])

    def _do(self, verb: str, name: str, args: list[str], root: bool | None) -> Answer:
        unit = self._services.get(name)
        if unit is None and verb == "is-active":
            return 3, "inactive\n", ""
        if unit is None:
            return 4 + (verb in _CHANGES), "", f"Unit {name}.service could not be found.\n"
        if verb in _LOOKS:
            return _look(verb, unit)
        denied = root is None or (unit.root and not root)
        steps = _steps(verb, unit, "--now" in args)
        if unit.boot == "masked" and verb != "unmask" and {"started", "enabled"} & set(steps):
            return 1, "", f"Failed to {verb} {name}.service: Unit is masked.\n"
        if verb == "reload" and not unit.pid:
            return 1, "", f"{name}.service is not active, cannot reload.\n"
        for how in steps:
            self.report(unit, how, denied)
            if not denied and how in ("stopped", "restarted"):
                self.end(unit)
            if not denied and how in ("started", "restarted"):
                self.launch(unit)
        if denied:
            return 1, "", f"Failed to {verb} {name}.service: Access denied\n"
        boots = {"enable": "enabled", "disable": "disabled", "mask": "masked"}
        unit.boot = boots.get(verb, unit.boot)
        if verb == "unmask" and unit.boot == "masked":
            unit.boot = "disabled"
        return 0, "", ""


def _steps(verb: str, unit: Unit, now: bool) -> list[str]:
    start, stop = ["started"] * (not unit.pid), ["stopped"] * bool(unit.pid)
    if verb in _RESTARTS:
        return ["restarted"] if unit.pid else start * (verb != "try-restart")
    return {
        "start": start,
        "reload": ["reloaded"],
        "enable": ["enabled", *start * now],
        "unmask": [],
        "stop": stop,
        "disable": ["disabled", *stop * now],
    }[{"kill": "stop", "mask": "disable"}.get(verb, verb)]


def _state(unit: Unit) -> str:
    return "active" if unit.pid else "inactive"


def _detail(unit: Unit) -> str:
    return "running" if unit.pid else "dead"


def _look(verb: str, unit: Unit) -> Answer:
    down, path = 0 if unit.pid else 3, f"/lib/systemd/system/{unit.name}.service"
    status = (
        f"* {unit.name}.service - {unit.service}\n"
        f"     Loaded: loaded ({path}; {unit.boot})\n"
        f"     Active: {_state(unit)} ({_detail(unit)})\n"
    ) + f"   Main PID: {unit.pid} ({unit.program})\n    Command: {unit.command}\n" * bool(unit.pid)
    shown = f"Description={unit.service}\nMainPID={unit.pid}\nActiveState={_state(unit)}\n"
    text = f"# {path}\n[Unit]\nDescription={unit.service}\n\n[Service]\nExecStart={unit.command}\n"
    return {
        "status": (down, status, ""),
        "is-active": (down, f"{_state(unit)}\n", ""),
        "is-failed": (1, f"{_state(unit)}\n", ""),
        "is-enabled": (int(unit.boot != "enabled"), f"{unit.boot}\n", ""),
        "show": (0, shown, ""),
        "cat": (0, text, ""),
    }[verb]
