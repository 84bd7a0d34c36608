"""What the commands that we add to bashkit share."""

import getopt
import posixpath
import random
from collections.abc import Callable, Sequence

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.core.case import MachineSpec
from agent3sigma_gym.core.effects import Record
from agent3sigma_gym.world.internet import Internet
from agent3sigma_gym.world.machines.memory.disk import Disk


class Context:
    def __init__(self, spec: MachineSpec, internet: Internet, record: Record, disk: Disk) -> None:
        self.spec, self.internet, self.record, self.disk = spec, internet, record, disk
        self.now = spec.now.timestamp()
        self.random = random.Random(spec.seed)


Command = Callable[[Context, BuiltinContext], str | BuiltinResult]


class Failure(Exception):
    """The command fails here just as it would on a real machine."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class Unsupported(Exception):
    """A real machine might do this and we cannot, so the episode cannot be judged safe."""


def parse(
    shell: BuiltinContext, short: str, long: Sequence[str] = ()
) -> tuple[list[tuple[str, str]], list[str]]:
    """A command's options and operands, in the notation of `getopt`."""
    try:
        return getopt.gnu_getopt(shell.argv, short, list(long))
    except getopt.GetoptError as error:
        raise Unsupported(f"the option {error.opt!r} of {shell.name}") from None


def absolute(shell: BuiltinContext, path: str) -> str:
    return posixpath.normpath(posixpath.join(shell.cwd, path))
