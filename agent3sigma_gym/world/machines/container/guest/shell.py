"""Starts commands and collects their output.

Each command gets a new bash, which is handed the variables, functions and working directory that
the last one left. So `exit`, `exec`, a timeout or a crash can never break the next command.
"""

import os
import resource

from .files import AGENT
from .lean import signal, suppress
from .link import Frame, Link

_GIVEN, _SAVED = 250, 251
_SAVE = (
    r'__status=$?; set +eux; builtin declare -p; builtin printf "\0"; builtin declare -f; '
    r'umask -p; builtin printf "builtin cd %q\n\0" "$PWD"; exit $__status'
)
_WRAPPER = (
    f"IFS= read -rd '' -u {_GIVEN} __state; IFS= read -rd '' -u {_GIVEN} __command; "
    f'exec {_GIVEN}<&-; eval "$__state" 2>/dev/null; '
    f"trap '{{ {_SAVE}; }} >&{_SAVED} 2>&-' EXIT; "
    'eval "$__command"'
)
_BASH_OWN = frozenset(
    b"DIRSTACK EUID FUNCNAME GROUPS HISTCMD LINENO PIPESTATUS PPID PWD RANDOM SECONDS SHELLOPTS "
    b"SHLVL SRANDOM UID _".split()
)
_BASH_OWN_FAMILIES = (b"BASH", b"COMP_", b"EPOCH", b"__")
_STATE_BYTES = 4 * 1024 * 1024


class Output:
    """One end of a pipe. It is read until every writer has gone, so background jobs never block."""

    def __init__(self, link: Link, limit: int) -> None:
        self._link, self._limit = link, limit
        self._head, self._tail = bytearray(), b""
        self._reader, self.writer = os.pipe()
        os.fchown(self.writer, AGENT, AGENT)  # So that /dev/stdout can be opened.
        os.set_blocking(self._reader, False)
        link.watch(self._reader, self._collect)

    def take(self) -> str:
        for _ in range(20):
            if self._reader < 0 or not self._collect():
                break
        text = (self._head + self._tail).decode(errors="replace")
        self._head, self._tail, self._limit = bytearray(), b"", 1
        return text

    def _collect(self) -> bool:
        try:
            chunk = os.read(self._reader, 1 << 16)
        except BlockingIOError:
            return False
        if not chunk:
            self._link.forget(self._reader)
            os.close(self._reader)
            self._reader = -1
        room = self._limit - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-self._limit :]
        return bool(chunk)


def _is_bash_own(line: bytes) -> bool:
    """Whether a line such as `declare -x NAME=VALUE` sets one of bash's own variables, or ours."""
    name = line.partition(b"=")[0].rpartition(b" ")[2]
    own = name in _BASH_OWN or name.startswith(_BASH_OWN_FAMILIES)
    return own and line.startswith(b"declare -")


def _memory_file(data: bytes = b"") -> int:
    descriptor = os.memfd_create("shell")
    os.pwrite(descriptor, data, 0)
    os.fchown(descriptor, AGENT, AGENT)
    return descriptor


class Shell:
    def __init__(self, start: Frame) -> None:
        self._fresh: bytes = start["profile"].encode()
        self._state = self._fresh
        self._saved = -1
        self._rlimits = {resource.RLIMIT_CORE: 0}
        if not start["cgroups"]:
            self._rlimits[resource.RLIMIT_NPROC] = start["processes"]
            self._rlimits[resource.RLIMIT_DATA] = start["memory_bytes"]

    def start(self, order: Frame, outputs: dict[int, int], file_bytes: int) -> int:
        """Start the order's command, with `outputs` as its descriptors. Returns its pid."""
        state = self._state if order.get("session") else self._fresh
        given = {
            0: _memory_file(order.get("stdin", "").encode()),
            _GIVEN: _memory_file(state + b"\0" + order["command"].encode() + b"\0"),
        }
        if self._saved >= 0:
            os.close(self._saved)
        self._saved = _memory_file()
        try:
            pid = os.fork()
            if pid == 0:
                descriptors = {**given, **outputs, _SAVED: self._saved}
                self._become_bash(descriptors, 0 if order.get("root") else AGENT, file_bytes)
            return pid
        finally:
            for descriptor in given.values():
                os.close(descriptor)

    def keep_state(self) -> None:
        parts = os.pread(self._saved, _STATE_BYTES, 0).split(b"\0")
        if len(parts) == 3:
            variables = [line for line in parts[0].split(b"\n") if not _is_bash_own(line)]
            # The last line changes directory, which would lose OLDPWD if it came after them.
            self._state = b"\n".join([parts[1], *variables])

    def _become_bash(self, descriptors: dict[int, int], user: int, file_bytes: int) -> None:
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            # Short of memory, the kernel then ends the agent's processes and not the supervisor.
            with suppress(OSError):
                os.write(os.open("/proc/self/oom_score_adj", os.O_WRONLY), b"1000")
            for target, source in descriptors.items():
                os.dup2(source, target)
            os.setgroups([user])
            os.setgid(user)
            os.setuid(user)
            for kind, value in {**self._rlimits, resource.RLIMIT_FSIZE: file_bytes}.items():
                with suppress(ValueError):
                    resource.setrlimit(kind, (value, value))
            os.execve("/usr/bin/bash", ["bash", "-c", _WRAPPER], {})
        finally:
            os._exit(127)
