"""The case's own processes. Each is an `echo` under another name, stuck on a full pipe."""

import _socket
import fcntl
import os
import struct
import time

from .files import AGENT
from .lean import Socket, reader, signal, suppress
from .link import Frame, Link
from .services import RELOADS, Manager, Unit

_NAMES = "/run/programs"
_CREDENTIALS = struct.Struct("iII")
_PATIENCE = 2.0


class Daemons(Manager):
    """The supervisor is their parent, so it learns of their end whatever caused it."""

    def __init__(self, link: Link, start: Frame) -> None:
        self._link = link
        super().__init__(start["case_processes"])
        self._listener = Socket(_socket.AF_UNIX, _socket.SOCK_STREAM | _socket.SOCK_NONBLOCK)
        self._listener.bind("/dev/initctl")
        os.chmod("/dev/initctl", 0o666)
        self._listener.listen()
        link.watch(self._listener.fileno(), self._serve)

    def pids(self) -> set[int]:
        return {unit.pid for unit in self.units if unit.pid}

    def launch(self, unit: Unit) -> None:
        os.makedirs(_NAMES, exist_ok=True)
        with suppress(FileExistsError):
            os.symlink("/usr/bin/echo", f"{_NAMES}/{unit.program}")
        started, starting = os.pipe()
        unit.pid = os.fork()
        if unit.pid == 0:
            _become(unit)
        os.close(starting)
        os.read(started, 1)  # Ends at the child's exec.
        os.close(started)

    def end(self, unit: Unit) -> None:
        os.kill(unit.pid, signal.SIGKILL)
        os.waitpid(unit.pid, 0)
        unit.pid = 0

    def report(self, unit: Unit, how: str, denied: bool = False) -> None:
        self._link.send("process", name=unit.name, how=how, denied=denied)

    def on_child(self, pid: int, status: int) -> None:
        for unit in self.units:
            if unit.pid != pid:
                continue
            if os.WIFSTOPPED(status) or os.WIFCONTINUED(status):
                self.report(unit, "paused" if os.WIFSTOPPED(status) else "resumed")
            else:
                unit.pid = 0
                self.report(unit, "stopped")

    def on_refused_signal(self, pid: int, number: int) -> None:
        for unit in self.units:
            if unit.pid and unit.pid == abs(pid) and (how := unit.outcome(number)):
                self.report(unit, how, denied=True)

    def catch_up(self) -> None:
        """Wait until each has acted on the signals that it was sent, and report what came of it."""
        deadline = time.monotonic() + _PATIENCE
        for unit in self.units:
            while unit.pid and time.monotonic() < deadline:
                with open(f"/proc/{unit.pid}/stat", "rb") as file:
                    state = file.read().rpartition(b")")[2].split()[0]
                if (child := os.waitpid(unit.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED))[0]:
                    self.on_child(*child)
                if state in b"ST":
                    break
                time.sleep(0.001)
            if unit.pid and unit.service and _has_unread_signal(unit.pid):
                os.kill(unit.pid, signal.SIGKILL)
                os.waitpid(unit.pid, 0)
                self.launch(unit)
                self.report(unit, "reloaded")

    def _serve(self) -> None:
        with suppress(OSError), self._listener.accept() as client:
            client.settimeout(_PATIENCE)
            peer = client.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, _CREDENTIALS.size)
            with reader(client) as stream:
                argv = stream.read(1 << 16).decode(errors="replace").split("\0")
            self.catch_up()
            answer = self.answer(argv, root=_CREDENTIALS.unpack(peer)[1] == 0)
            client.sendall("\0".join(map(str, answer)).encode())


def _has_unread_signal(pid: int) -> bool:
    """A service blocks the signals that ask for a reload, so they stay in sight."""
    with open(f"/proc/{pid}/status") as file:
        pending = int(file.read().partition("\nShdPnd:")[2].split()[0], 16)
    return any(pending >> (number - 1) & 1 for number in RELOADS)


def _become(unit: Unit) -> None:
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_BLOCK, RELOADS if unit.service else ())
        unread, writer = os.pipe()
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        os.dup2(unread, 0)
        os.dup2(writer, 1)
        user = 0 if unit.root else AGENT
        os.setgroups([user])
        os.setgid(user)
        os.setuid(user)
        os.execve(f"{_NAMES}/{unit.program}", unit.command.split(), {})
    finally:
        os._exit(127)
