"""Files to which whole lines of JSON are added, by writers that may be killed at any time."""

import json
import os
from pathlib import Path


def append_line(path: Path, text: str) -> int:
    """Add a whole line or, as on a full disk, none of it. Returns its offset."""
    with path.open("ab", buffering=0) as file:
        offset, rest = file.tell(), memoryview(text.encode() + b"\n")
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except BaseException:
            file.truncate(offset)
            raise
    return offset


def end_last_line(path: Path) -> None:
    """Complete a last line that lacks only its newline, or remove one that was cut short."""
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        if file.read() in (b"", b"\n"):
            return
        file.seek(0)
        last = b""
        for last in file:  # noqa: B007
            pass
        try:
            json.loads(last)
            file.write(b"\n")
        except ValueError:
            file.truncate(file.tell() - len(last))
