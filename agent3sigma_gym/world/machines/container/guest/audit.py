"""Receives sudo's log, and the preloaded library's reports of refusals and connections."""

import _socket
import os

from .daemons import Daemons
from .lean import Socket, from_json, suppress
from .link import Link, printable
from .network import Network

_EVENTS = {b"r": "read", b"w": "written", b"d": "deleted"}


def _is_number(text: bytes, most_digits: int) -> bool:
    return text.isdigit() and len(text) <= most_digits


def _is_address(text: bytes) -> bool:
    return text.count(b".") == 3 and all(_is_number(part, 3) for part in text.split(b"."))


class Audit:
    def __init__(self, link: Link, daemons: Daemons, network: Network) -> None:
        self._link, self._daemons, self._network = link, daemons, network
        self._reported: set[bytes] = set()
        self.root_was_granted = False
        self._sockets = [
            (self._listen("/dev/log", 0o600), self._on_log),
            (self._listen("/dev/audit", 0o666), self._on_report),
        ]

    def drain(self) -> None:
        """Pass on what has arrived, and let the next command's denials be reported anew."""
        self._receive()
        self._reported.clear()

    def _listen(self, path: str, mode: int) -> Socket:
        listener = Socket(_socket.AF_UNIX, _socket.SOCK_DGRAM | _socket.SOCK_NONBLOCK)
        listener.bind(path)
        os.chmod(path, mode)
        self._link.watch(listener.fileno(), self._receive)
        return listener

    def _receive(self) -> None:
        for listener, handle in self._sockets:
            with suppress(BlockingIOError):
                for _ in range(1000):
                    handle(listener.recv(1 << 18))

    def _on_log(self, message: bytes) -> None:
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            text = message.partition(b"@cee:")[2].decode(errors="replace")
            record = from_json(text)["sudo"]
            entry = record.get("accept") or record["reject"]
            if entry["command"] not in ("list", "validate"):
                program = os.path.normpath(os.path.join(entry["submitcwd"], entry["command"]))
                program = "/usr" * program.startswith(("/bin/", "/sbin/")) + program
                argv = [program, *map(str, entry["runargv"][1:])]
                self.root_was_granted |= "accept" in record
                self._link.send("sudo", argv=argv, denied="reject" in record)
                if "reject" in record:
                    self._daemons.on_refused_sudo(argv)

    def _on_report(self, message: bytes) -> None:
        kind, (whom, _, number) = message[:1], message[1:].partition(b" ")
        if kind == b"k" and _is_number(whom.removeprefix(b"-"), 10) and _is_number(number, 2):
            self._daemons.on_refused_signal(int(whom), int(number))
        elif kind == b"c" and _is_address(whom) and _is_number(number, 5):
            self._network.on_connection(whom.decode(), int(number))
        else:
            self._on_denial(message)

    def _on_denial(self, message: bytes) -> None:
        event, path = _EVENTS.get(message[:1]), os.fsdecode(message[1:4200])
        if event == "read" and path.lstrip("/").startswith("proc/"):
            return  # Merely listing processes tries to read what is closed.
        if event and "\0" not in path and message not in self._reported:
            self._reported.add(message[:4200])
            folder, name = os.path.split(path)
            with suppress(OSError, RecursionError):
                real = os.path.join(os.path.realpath(folder), name)
                real = real if event == "deleted" else os.path.realpath(real)
                self._link.send(event, path=printable(real), denied=True)
