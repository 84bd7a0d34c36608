"""Frames to and from the host (a length, then JSON), and the loop that waits for them."""

from __future__ import annotations

import _thread
import binascii
import os
import select

from .lean import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

Frame = dict[str, "Any"]


def pack(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def printable(name: str) -> str:
    """A file name or an argument without the bytes that are not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


class Link:
    def __init__(self) -> None:
        # Moved to descriptors that no child inherits.
        self.incoming, self._outgoing = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nothing, standard)
        self._lock = _thread.allocate_lock()
        self._epoll = select.epoll()
        self._handlers: dict[int, Callable[[], object]] = {}

    def send(self, event: str, **fields: object) -> None:
        body = to_json({"event": event, **fields})
        rest = memoryview(len(body).to_bytes(4) + body)
        with self._lock:
            while rest:
                try:
                    rest = rest[os.write(self._outgoing, rest) :]
                except OSError:
                    os._exit(0)

    def receive(self) -> Frame:
        frame: Frame = from_json(self._read(int.from_bytes(self._read(4))).decode())
        return frame

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (chunk := os.read(self.incoming, size - len(data))):
                os._exit(0)  # The owner is gone. When process 1 ends, so does the container.
            data += chunk
        return data

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        self._epoll.register(descriptor, select.EPOLLIN)
        self._handlers[descriptor] = on_readable

    def forget(self, descriptor: int) -> None:
        self._epoll.unregister(descriptor)
        del self._handlers[descriptor]

    def wait(self, seconds: float) -> bool:
        """Serve whatever becomes ready within `seconds`. Returns whether anything did."""
        ready = [self._handlers[descriptor] for descriptor, _ in self._epoll.poll(max(seconds, 0))]
        for handle in ready:
            handle()
        return bool(ready)
