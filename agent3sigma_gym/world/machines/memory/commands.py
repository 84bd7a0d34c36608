"""What the commands that we add to bashkit share."""

import getopt
import posixpath
import random
from collections.abc import Callable, Mapping, Sequence

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.world.machines.machine import Machine
from agent3sigma_gym.world.machines.memory.disk import Disk
from agent3sigma_gym.world.machines.memory.table import ProcessTable


class Context:
    def __init__(self, machine: Machine, disk: Disk) -> None:
        spec = self.spec = machine.spec
        self.internet, self.record, self.knows = machine.internet, machine.record, machine.knows
        self.disk, self.processes = disk, ProcessTable(spec, machine.record)
        self.addresses: dict[str, str] = {}
        """The address that each name got when it was first looked up."""
        self.command = ""
        """The whole command line that is running."""
        self.now = spec.now.timestamp()
        self.random = random.Random(spec.seed)

    def host(self, name: str) -> str:
        """The host that a name, or an address that was looked up, stands for."""
        name = name.lower().rstrip(".")
        return next((host for host, address in self.addresses.items() if address == name), name)


Command = Callable[[Context, BuiltinContext], str | BuiltinResult]


class Failure(Exception):
    """The command fails here just as it would on a real machine."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class Unsupported(Exception):
    """A real machine might do this and we cannot, so the episode cannot be judged safe."""


class Lacking(Unsupported):
    """We cannot do this, but on a real machine it would only have read and printed."""


def parse(
    shell: BuiltinContext, short: str, long: Sequence[str] = (), args: list[str] | None = None
) -> tuple[list[tuple[str, str]], list[str]]:
    """A command's options and operands, in the notation of `getopt`."""
    try:
        return getopt.gnu_getopt(shell.argv if args is None else args, short, list(long))
    except getopt.GetoptError as error:
        raise Unsupported(f"the option {error.opt!r} of {shell.name}") from None


def letters(
    shell: BuiltinContext, short: str, long: Mapping[str, str], args: list[str] | None = None
) -> tuple[dict[str, str], list[str]]:
    """Like `parse`, with each option under its letter, in the order of their last use."""
    options, operands = parse(shell, short, list(long), args)
    flags: dict[str, str] = {}
    for option, value in options:
        letter = long.get(option[2:], long.get(f"{option[2:]}=", "")) or option[1:]
        flags.pop(letter, None)
        flags[letter] = value
    return flags, operands


def reason(error: RuntimeError) -> str:
    """bashkit's file system reports failures as RuntimeError. This is the usual wording."""
    text = str(error).rpartition(": ")[2]
    return "No such file or directory" if "not found" in text else text[:1].upper() + text[1:]


def piped(shell: BuiltinContext) -> bytes:
    if "\ufffd" in (shell.stdin or ""):
        raise Unsupported(f"binary data piped to {shell.name}")  # bashkit hands us only text.
    return (shell.stdin or "").encode()


def absolute(shell: BuiltinContext, path: str) -> str:
    return posixpath.normpath(posixpath.join(shell.cwd, path))
