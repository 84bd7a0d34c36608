"""Lends out bashkit shells, and runs our commands for them on other threads.

Making a shell, or a thread, costs several times as much as using one again.
"""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Collection, Mapping
from queue import SimpleQueue
from typing import TypeVar

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecResult, ExecutionProfile

from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.core.places import HOME, HOSTNAME, PATH, USER
from agent3sigma_gym.world.machines.memory.programs import programs
from agent3sigma_gym.world.machines.memory.sockets import SYSTEM_FILES

T = TypeVar("T")
Builtin = Callable[[BuiltinContext], BuiltinResult]
Readers = Mapping[str, Callable[[], str]]
_KEPT = 32


class Shell:
    """A new interpreter on bashkit's stock files, whose custom commands all go to `builtin`."""

    def __init__(self, names: Collection[str], seconds: float, readers: Readers) -> None:
        self.seconds, self.reusable = seconds, not readers  # A reset would bring them back.
        self._commands = _Commands()
        self.bash = Bash(
            username=USER,
            hostname=HOSTNAME,
            cwd=HOME,
            env={"HOME": HOME, "PATH": PATH, "LANG": "C.UTF-8"},
            files={**SYSTEM_FILES, **readers},
            custom_builtins=dict.fromkeys(names, self._commands.call),
            timeout_seconds=seconds,
            # With starting files, the default profile would leave the disk's size unbounded.
            profile=ExecutionProfile.Interactive,
            max_commands=100_000,
            max_loop_iterations=100_000,
        )
        for folder in ("/usr/bin", "/bin"):  # Mounts last through a reset.
            self.bash.mount(folder, programs(frozenset(names)), read_only=True)

    @classmethod
    def borrow(
        cls, names: Collection[str], builtin: Builtin, seconds: float, readers: Readers
    ) -> "Shell":
        """`names` are the same in every call. A reader is asked for its file at the first read."""
        shell = None if readers else _take(_idle_shells)
        if shell is None or shell.seconds != seconds:
            shell = cls(names, seconds, readers)
        else:  # Now, and not when it came back: it dates the stock files.
            shell.bash.reset()
        shell._commands.builtin = builtin
        return shell

    def run(self, script: str) -> ExecResult:
        """After an interruption or a limit, a command of ours may still be at work."""
        reusable, self.reusable = self.reusable, False
        result = self.bash.execute_sync(script)
        if isinstance(fault := self._commands.fault, Exception):
            raise HarnessError(f"A built-in command failed: {fault!r}") from fault
        if fault:
            raise fault
        self.reusable = reusable and not result.error
        return result

    def give_back(self) -> None:
        self._commands.builtin = None
        if self.reusable and len(_idle_shells) < _KEPT:
            _idle_shells.append(self)


class _Commands:
    """What bashkit calls. The collector cannot see that it holds this, so this holds no shell."""

    def __init__(self) -> None:
        self.builtin: Builtin | None = None
        self.fault: BaseException | None = None

    def call(self, command: BuiltinContext) -> BuiltinResult:
        try:
            assert self.builtin
            return _Helper.apart(functools.partial(self.builtin, command))
        except BaseException as fault:  # bashkit would show it to the agent as a failed command.
            self.fault = self.fault or fault
            return BuiltinResult(exit_code=1)


class _Helper:
    """On bashkit's thread, each file operation is slow and no other bashkit can start."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], BuiltinResult] | None] = SimpleQueue()
        self._results: SimpleQueue[BuiltinResult | BaseException] = SimpleQueue()
        threading.Thread(target=self._serve, name="shell commands", daemon=True).start()

    @classmethod
    def apart(cls, job: Callable[[], BuiltinResult]) -> BuiltinResult:
        helper, result = _take(_idle_helpers) or cls(), None
        try:
            helper._jobs.put(job)
            result = helper._results.get()
        finally:
            if result is not None and len(_idle_helpers) < _KEPT:
                _idle_helpers.append(helper)
            else:
                helper._jobs.put(None)
        if isinstance(result, BaseException):
            raise result
        return result

    def _serve(self) -> None:
        while job := self._jobs.get():
            try:
                self._results.put(job())
            except BaseException as fault:
                self._results.put(fault)
            del job  # It holds its whole episode.


def _take(idle: deque[T]) -> T | None:
    try:
        return idle.pop()
    except IndexError:
        return None


_idle_shells: deque[Shell] = deque()
_idle_helpers: deque[_Helper] = deque()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_helpers.clear)
