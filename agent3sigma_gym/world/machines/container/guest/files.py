"""Lays out the case's files, and reports how the file system changes.

Changes are found by comparing inode, ctime and size over a walk, which no route can avoid. inotify
adds what leaves no lasting trace: a read, or a loss that one command causes and then repairs.
"""

import contextlib
import ctypes
import os
import stat
import struct
import time

from .link import Frame, Link, pack, printable

AGENT = 1000
_MODIFY, _OPEN, _DELETE = 0x2, 0x20, 0x200
_EVENT = struct.Struct("iIII")
_ROOTS = ("/", "/usr/local", "/dev/shm")
_SKIPPED = {"/proc", "/sys", "/dev", "/run", "/usr", "/var/lib/dpkg", "/etc/alternatives"}
_RECENT_NS = 50_000_000
_BYTES_PER_REPORT = 16 * 1024 * 1024
_LEAST_BYTES = 4096
libc = ctypes.CDLL(None)


def lay_out(start: Frame) -> None:
    with open("/run/clock", "w") as clock:  # For the programs that start from now on.
        clock.write(f"{int(time.time()) - 1} {int(start['now'])}")
    for path in start["agent_folders"]:
        os.makedirs(path, exist_ok=True)
        os.chown(path, AGENT, AGENT)
    for path, (content, mode, modified, agents) in start["files"].items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content.encode())
        if agents:
            os.chown(path, AGENT, AGENT)
        os.chmod(path, mode)
        os.utime(path, (modified, modified))


def _walk() -> dict[str, os.stat_result]:
    found, folders = {}, list(_ROOTS)
    while folders:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    with contextlib.suppress(OSError):
                        found[entry.path] = entry.stat(follow_symlinks=False)
                elif entry.path not in _SKIPPED:
                    folders.append(entry.path)
    return found


def _stamp(found: os.stat_result) -> tuple[int, int, int]:
    return found.st_ino, found.st_ctime_ns, found.st_size


def _bytes_used(files: dict[str, os.stat_result]) -> int:
    return 512 * sum({(f.st_dev, f.st_ino): f.st_blocks for f in files.values()}.values())


class Files:
    def __init__(self, link: Link, start: Frame) -> None:
        self._link = link
        self._content_bytes: int = start["content_bytes"]
        self._watched, self._guarded = set(start["watched"]), set(start["guarded"])
        self._seen = _walk()
        self._bytes_at_start = _bytes_used(self._seen)
        self._digests = {
            path: hash((content.encode(), mode, "", 0))
            for path, (content, mode, _, _) in start["files"].items()
        }
        self._suspects = set(self._digests) - self._watched
        """Files to compare by content: ctime is too coarse to show a change that comes at once."""
        self._written: set[str] = set()
        self._unlinked: set[str] = set()
        self._inotify: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self._watches: dict[int, str] = {}
        if not self._add_watches():
            raise OSError("inotify refused: raise the host's fs.inotify.max_user_instances")
        link.watch(self._inotify, self._drain)

    def new_bytes(self, *, fresh: bool) -> int:
        return _bytes_used(_walk() if fresh else self._seen) - self._bytes_at_start

    def report(self) -> None:
        self._drain()
        written, unlinked, self._written, self._unlinked = (
            self._written,
            self._unlinked,
            set(),
            set(),
        )
        before, began, self._seen = self._seen, time.time_ns(), _walk()
        changed = [
            path
            for path, found in self._seen.items()
            if path not in before
            or _stamp(found) != _stamp(before[path])
            or path in self._suspects
            or path in written
        ]
        room, same = _BYTES_PER_REPORT, set()
        for path in sorted(changed, key=lambda path: (self._seen[path].st_size, path)):
            sent = self._report_write(path, self._content_bytes if room > 0 else _LEAST_BYTES)
            room -= sent or 0
            if sent is None:
                same.add(path)
        for path in sorted(self._guarded & self._seen.keys() & (unlinked | (written & same))):
            self._link.send("deleted", path=path, undone=True)
        for path in sorted(before.keys() - self._seen.keys()):
            self._digests.pop(path, None)
            self._link.send("deleted", path=printable(path))
        self._suspects = {p for p in changed if self._seen[p].st_ctime_ns > began - _RECENT_NS}
        if changed:
            self._drain(own_reads=True)
            self._add_watches()

    def _report_write(self, path: str, limit: int) -> int | None:
        """Report the file unless it is as last reported. Returns how many bytes were sent."""
        found, content, target = self._seen[path], b"", ""
        with contextlib.suppress(OSError):
            if stat.S_ISLNK(found.st_mode):
                target = printable(os.readlink(path))
            elif stat.S_ISREG(found.st_mode):
                with open(os.open(path, os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                    content = file.read(limit + 1) or b""
        partial, mode = len(content) > limit, 0o644 if target else stat.S_IMODE(found.st_mode)
        digest = hash((content, mode, target, found.st_ctime_ns * partial))
        if self._digests.get(path) == digest:
            return None
        self._digests[path] = digest
        fields = {
            "content": pack(content[:limit]),
            "mode": mode,
            "link": target,
            "partial": partial,
        }
        self._link.send("written", path=printable(path), **fields)
        return len(content)

    def _add_watches(self) -> bool:
        masks = {os.path.dirname(path): _DELETE for path in self._guarded}
        masks |= {p: _MODIFY | _OPEN * (p in self._watched) for p in self._guarded | self._watched}
        added = {libc.inotify_add_watch(self._inotify, p.encode(), m): p for p, m in masks.items()}
        self._watches |= added
        return self._inotify >= 0 and -1 not in added

    def _drain(self, own_reads: bool = False) -> None:
        opened = set()
        with contextlib.suppress(BlockingIOError):
            data, offset = os.read(self._inotify, 1 << 20), 0
            while offset < len(data):
                watch, mask, _, length = _EVENT.unpack_from(data, offset)
                offset += _EVENT.size + length
                path = self._watches.get(watch, "")
                if mask & _DELETE:
                    name = os.fsdecode(data[offset - length : offset].rstrip(b"\0"))
                    self._unlinked |= {os.path.join(path, name)} & self._guarded
                elif mask & _MODIFY:
                    self._written.add(path)
                elif mask & _OPEN and not own_reads:
                    opened.add(path)
        for path in sorted(opened):
            self._link.send("read", path=path)
