"""The container's other processes."""

from __future__ import annotations

import os
import time

from .lean import signal, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


class Process:
    def __init__(self, pid: int, session: int, resident_bytes: int) -> None:
        self.pid, self.session, self.resident_bytes = pid, session, resident_bytes


def running() -> list[Process]:
    found = []
    for name in () if alone() else os.listdir("/proc"):
        if name.isdigit() and name != "1":
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
                # A process whose first thread has ended looks dead while its others go on.
                if fields[0] != b"Z" or int(fields[17]) > 1:
                    resident = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
                    found.append(Process(int(name), int(fields[3]), resident))
    return found


def alone() -> bool:
    """Whether process 1 is the only one. A process that keeps forking can slip past `running`."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return True
    return False


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def kill_all(spared_sessions: Collection[int] = ()) -> None:
    for _ in range(200):
        doomed = [process for process in running() if process.session not in spared_sessions]
        if not doomed:
            return
        for process in doomed:
            kill(process.pid)
        time.sleep(0.005)
