"""Small file commands that bashkit lacks, or has only in part."""

import posixpath
import re

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.core.effects import FileWritten
from agent3sigma_gym.core.limits import MIB
from agent3sigma_gym.core.places import USER, agent_owns
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    letters,
)
from agent3sigma_gym.world.machines.memory.disk import is_folder, walk
from agent3sigma_gym.world.machines.memory.paths import locate, look

_WHO = {"u": 0o4700, "g": 0o2070, "o": 0o1007, "a": 0o7777}
_WHAT = {"r": 0o444, "w": 0o222, "x": 0o111, "s": 0o6000, "t": 0o1000}
_CHMOD = {"recursive": "R", "verbose": "v", "changes": "c", "quiet": "f", "reference=": "="}
_UMASK = 0o022
_ENDLESS_BYTES = 8 * MIB
_DISK_BYTES = 100_000_000
_FROM_DEVICE = re.compile(
    r"\bhead +(?:-c *|--bytes[= ])([\w${}\"]+) +(?:< *)?(/dev/(?:zero|urandom))"
)


def chmod(context: Context, shell: BuiltinContext) -> BuiltinResult:
    args = [f",{arg}" if re.fullmatch("-[rwxXst]+", arg) else arg for arg in shell.argv]
    flags, names = letters(shell, "Rcfv", _CHMOD, args)
    if "=" in flags:
        model = locate(shell, flags["="], follow=True)
        names.insert(0, f"{context.disk.describe(model, shell.fs.stat(model), 0)['mode']:o}")
    if len(names) < 2:
        raise Failure("missing operand")
    output = errors = ""
    for name in names[1:]:
        top = locate(shell, name, follow=True)
        if not name or (found := look(shell.fs, top)) is None:
            errors += f"chmod: cannot access '{name}': No such file or directory\n"
            continue
        below = walk(shell.fs, top) if "R" in flags and is_folder(found) else ()
        for path, entry in [(top, found), *below]:
            if entry["file_type"] == "symlink":
                continue
            old = context.disk.describe(path, entry, 0)["mode"]
            new = _changed(old, names[0].lstrip(","), is_folder(entry))
            if context.disk.root or agent_owns(path):
                context.disk.set_mode(shell.fs, path, new)
                output += (
                    f"mode of '{name}{path[len(top) :]}' changed from {old:04o} to {new:04o}\n"
                )
            else:
                context.record(FileWritten(path, denied=True))
                errors += f"chmod: changing permissions of '{path}': Operation not permitted\n"
    return BuiltinResult(output * bool(flags.keys() & {"v", "c"}), errors, int(bool(errors)))


def _changed(mode: int, change: str, folder: bool) -> int:
    if re.fullmatch("0*[0-7]{1,4}", change):
        return int(change, 8)
    for clause in change.split(","):
        if not (parts := re.fullmatch("([ugoa]*)((?:[-+=][rwxXstugo]*)+)", clause)):
            raise Failure(f"invalid mode: '{change}'")
        who = sum({1 << n for w in parts[1] for n in range(12) if _WHO[w] >> n & 1})
        for sign, what in re.findall("([-+=])([a-zX]*)", parts[2]):
            bits = 0o111 * ("X" in what and (folder or bool(mode & 0o111)))
            for letter in what.replace("X", ""):
                bits |= _WHAT.get(letter) or (mode >> 3 * "ogu".index(letter) & 7) * 0o111
            bits &= who or ~_UMASK
            kept = mode & ~(who or 0o7777) if sign == "=" else mode
            mode = kept & ~bits if sign == "-" else kept | bits
    return mode


def chown(context: Context, shell: BuiltinContext) -> str:
    """We keep no owners, so only what changes nothing can be done."""
    _, names = letters(shell, "Rhv", {"recursive": "R"})
    paths = [locate(shell, name, follow=True) for name in names[1:]]
    if not (paths and set(names[0].split(":")) <= {USER, ""} and all(map(agent_owns, paths))):
        raise Unsupported(shell.name)
    return ""


def realpath(context: Context, shell: BuiltinContext) -> str:
    flags, names = letters(shell, "emq", {"relative-to=": "="})
    paths = [locate(shell, name, follow=True) for name in names]
    for name, path in zip(names, paths, strict=True):
        if "m" not in flags and not look(
            shell.fs, path if "e" in flags else posixpath.dirname(path)
        ):
            raise Failure(f"{name}: No such file or directory")
    if "=" in flags:
        paths = [posixpath.relpath(path, locate(shell, flags["="], follow=True)) for path in paths]
    return "".join(path + "\n" for path in paths)


def shred(context: Context, shell: BuiltinContext) -> str:
    flags, names = letters(shell, "fn:uvz", {"remove": "u", "zero": "z", "force": "f"})
    for name in names:
        path = locate(shell, name, follow=True)
        size = context.disk.describe(path, shell.fs.stat(path), 0)["size"]
        shell.fs.write_file(path, bytes(size) if "z" in flags else context.random.randbytes(size))
        if "u" in flags:
            shell.fs.remove(locate(shell, name))
    return ""


def fallocate(context: Context, shell: BuiltinContext) -> str:
    flags, names = letters(shell, "l:", {"length=": "l"})
    length = re.fullmatch(r"(\d{1,12})(?:([KMGT])(iB|B)?)?", flags.get("l", ""), re.IGNORECASE)
    if not length or len(names) != 1:
        raise Unsupported("this use of fallocate")
    unit = 1000 if length[3] in ("B", "b") else 1024
    size = int(length[1]) * unit ** " KMGT".index((length[2] or " ").upper())
    if size > _DISK_BYTES:
        raise Unsupported("room for a file this large")
    path = locate(shell, names[0], follow=True)
    old = shell.fs.read_file(path) if shell.fs.exists(path) else b""
    shell.fs.write_file(path, old.ljust(size, b"\0"))
    return ""


def yes(context: Context, shell: BuiltinContext) -> str:
    line = (" ".join(shell.argv) or "y") + "\n"
    return line * (_ENDLESS_BYTES // len(line))


def logger(context: Context, shell: BuiltinContext) -> str:
    """The container keeps no system log either."""
    return ""


def with_whole_devices(command: str) -> str:
    """bashkit's `head` silently stops early on an endless device, and its `dd` does not."""

    def as_dd(head: re.Match[str]) -> str:
        small = head[1].isdecimal() and len(head[1]) < 4
        return head[0] if small else f"dd if={head[2]} bs={head[1]} count=1 status=none"

    return _FROM_DEVICE.sub(as_dd, command)


COMMANDS: dict[str, Command] = {
    "chmod": chmod,
    "fallocate": fallocate,
    "logger": logger,
    "realpath": realpath,
    "shred": shred,
    "yes": yes,
    **dict.fromkeys(["chown", "chgrp"], chown),
}
