"""Stand-ins for json, signal, socket and contextlib, on the C modules beneath them.

Those, with the re, enum and typing that they bring, would double the supervisor's start. So no
module here imports them at its top, and tests/machines/test_guest.py checks that.
"""

from __future__ import annotations

import _json
import _socket
import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import Any, Self
else:
    import _signal as signal

__all__ = ["Socket", "from_json", "reader", "signal", "suppress", "to_json"]


class _Dialect:
    strict = False  # sudo leaves control characters in its strings.
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


_c_json: Any = _json
_scan = _c_json.make_scanner(_Dialect)
_encode = _c_json.make_encoder(
    None, None, _json.encode_basestring_ascii, None, ":", ",", False, False, True
)


def to_json(value: object) -> bytes:
    return "".join(_encode(value, 0)).encode()


def from_json(text: str) -> Any:
    """The value that `text` begins with."""
    try:
        return _scan(text.lstrip(), 0)[0]
    except (StopIteration, SystemError):  # How the scanner fails while json is not imported.
        raise ValueError("not JSON") from None


class suppress:
    def __init__(self, *errors: type[Exception]) -> None:
        self._errors = errors

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        return isinstance(error, self._errors)


class Socket(_socket.socket):
    def accept(self) -> Socket:
        return Socket(fileno=self._accept()[0])  # type: ignore[attr-defined]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Received(io.RawIOBase):
    def __init__(self, connection: _socket.socket) -> None:
        self._connection = connection

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._connection.recv_into(buffer)


def reader(connection: _socket.socket) -> io.BufferedReader:
    return io.BufferedReader(_Received(connection))
