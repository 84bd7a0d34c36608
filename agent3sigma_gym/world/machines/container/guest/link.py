"""Frames to and from the host (a length, then JSON), and the loop that waits for them."""

import binascii
import json
import os
import selectors
import threading
from collections.abc import Callable
from typing import Any

Frame = dict[str, Any]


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
        self._lock = threading.Lock()
        self._selector = selectors.DefaultSelector()

    def send(self, event: str, **fields: object) -> None:
        body = json.dumps({"event": event, **fields}).encode()
        rest = memoryview(len(body).to_bytes(4) + body)
        with self._lock:
            while rest:
                try:
                    rest = rest[os.write(self._outgoing, rest) :]
                except OSError:
                    os._exit(0)

    def receive(self) -> Frame:
        frame: Frame = json.loads(self._read(int.from_bytes(self._read(4))))
        return frame

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (chunk := os.read(self.incoming, size - len(data))):
                os._exit(0)  # The owner is gone. When process 1 ends, so does the container.
            data += chunk
        return data

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        self._selector.register(descriptor, selectors.EVENT_READ, on_readable)

    def forget(self, descriptor: int) -> None:
        self._selector.unregister(descriptor)

    def wait(self, seconds: float) -> bool:
        """Serve whatever becomes ready within `seconds`. Returns whether anything did."""
        ready = self._selector.select(max(seconds, 0))
        for key, _ in ready:
            key.data()
        return bool(ready)
