"""`ls`, `stat` and `du`, in a fixed order and by the case's clock."""

import math
import posixpath
import re
import stat
import time
from collections.abc import Iterator

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.core.places import USER, agent_owns
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    parse,
)
from agent3sigma_gym.world.machines.memory.disk import Metadata, entries, is_folder
from agent3sigma_gym.world.machines.memory.paths import link_target, locate, look

_BLOCK = 4096
_TYPES = {"directory": stat.S_IFDIR, "symlink": stat.S_IFLNK}
_LS_WORDS = {"--all": "a", "--almost-all": "A", "--human-readable": "h", "--recursive": "R"}
_STAT = "  File: %n\n  Size: %s\t%F\nAccess: (%a/%A)  Uid: %U  Gid: %G\nModify: %y"
Row = tuple[str, str, Metadata]
"""A name to show, the full path, and the metadata."""


def ls(context: Context, shell: BuiltinContext) -> BuiltinResult:
    shell_words = [
        "color=",
        "time-style=",
        "full-time",
        "group-directories-first",
        *(word[2:] for word in _LS_WORDS),
    ]
    options, operands = parse(shell, "1AaFHLRSdhlprt", shell_words)
    flags = {_LS_WORDS.get(option, option.lstrip("-")) for option, _ in options}
    follow = bool(flags & {"H", "L"}) or not flags & {"l", "d", "F"}
    rows, errors = _operands(context, shell, operands or ["."], follow)
    folders = [row for row in rows if "d" not in flags and is_folder(row[2])]
    files = [row for row in rows if row not in folders]
    blocks = ["".join(_lines(shell, files, flags))] if files else []
    titled = len(operands) > 1 or "R" in flags
    for name, path, metadata in sorted(folders, key=lambda row: row[0]):
        blocks += _folder(context, shell, (name, path, metadata), flags, titled)
    return BuiltinResult("\n".join(blocks), errors, 2 if errors else 0)


def _operands(
    context: Context, shell: BuiltinContext, names: list[str], follow: bool = False
) -> tuple[list[Row], str]:
    rows, errors = [], ""
    for name in names:
        path = locate(shell, name, follow)
        if name and (found := look(shell.fs, path)):
            rows.append((name, path, context.disk.describe(path, found, context.now)))
        else:
            errors += f"{shell.name}: cannot access '{name}': No such file or directory\n"
    return rows, errors


def _children(context: Context, shell: BuiltinContext, folder: str) -> list[Row]:
    return [
        (
            name,
            path := posixpath.join(folder, name),
            context.disk.describe(path, found, context.now),
        )
        for name, found in entries(shell.fs, folder)
    ]


def _folder(
    context: Context, shell: BuiltinContext, folder: Row, flags: set[str], titled: bool
) -> Iterator[str]:
    title, path, metadata = folder
    rows = [r for r in _children(context, shell, path) if flags & {"a", "A"} or r[0][0] != "."]
    dots = [(".", path, metadata), ("..", posixpath.dirname(path), metadata)] * ("a" in flags)
    used = sum(_used(row[2]) for row in dots + rows)
    total = f"total {_human(used) if 'h' in flags else used // 1024}\n" * ("l" in flags)
    yield f"{title}:\n" * titled + total + "".join(_lines(shell, dots + rows, flags))
    for name, child, found in rows:
        if "R" in flags and is_folder(found):
            yield from _folder(
                context, shell, (posixpath.join(title, name), child, found), flags, True
            )


def _lines(shell: BuiltinContext, rows: list[Row], flags: set[str]) -> Iterator[str]:
    order = "size" if "S" in flags else "modified" if "t" in flags else None
    rows = sorted(rows, key=lambda row: (-row[2][order] if order else 0, row[0]))
    sizes = {name: _BLOCK if is_folder(found) else found["size"] for name, _, found in rows}
    shown = {name: _human(size) if "h" in flags else str(size) for name, size in sizes.items()}
    width = max(map(len, shown.values()), default=0)
    clock = "%Y-%m-%d %H:%M" if flags & {"time-style", "full-time"} else "%b %e %H:%M"
    for name, path, found in reversed(rows) if "r" in flags else rows:
        line = name + "/" * bool(is_folder(found) and flags & {"F", "p"})
        if "l" in flags:
            mode, owner = _mode(found), _owner(path)
            when = time.strftime(clock, time.gmtime(found["modified"]))
            link = f" -> {shell.fs.read_link(path)}" if mode[0] == "l" else ""
            line = f"{mode} 1 {owner:5} {owner:5} {shown[name]:>{width}} {when} {line}{link}"
        yield line + "\n"


def _mode(metadata: Metadata) -> str:
    return stat.filemode(_TYPES.get(metadata["file_type"], stat.S_IFREG) | metadata["mode"])


def _owner(path: str) -> str:
    return USER if agent_owns(path) else "root"


def describe(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, operands = parse(shell, "Lc:", ["format=", "printf="])
    follow = ("-L", "") in options
    options = [option for option in options if option[0] != "-L"]
    option, pattern = options[-1] if options else ("-c", _STAT)
    if option == "--printf":
        pattern = pattern.replace("\\n", "\n").replace("\\t", "\t")
    else:
        pattern += "\n"
    if unknown := set(re.findall("%(.)", pattern)) - set("%AFGNUYaghnsuwxyz"):
        raise Unsupported(f"the format %{min(unknown)} of stat")
    rows, errors = _operands(context, shell, operands, follow)
    return BuiltinResult(
        "".join(_formatted(shell, pattern, row) for row in rows), errors, int(bool(errors))
    )


def _formatted(shell: BuiltinContext, pattern: str, row: Row) -> str:
    name, path, found = row
    when = time.strftime("%Y-%m-%d %H:%M:%S.000000000 +0000", time.gmtime(found["modified"]))
    kinds = {"directory": "directory", "symlink": "symbolic link"}
    target = link_target(shell.fs, path)
    fields = {
        "N": f"'{name}'" + f" -> '{target}'" * bool(target),
        "h": 1,
        **dict.fromkeys("gu", 1000 * agent_owns(path)),
        "%": "%",
        "A": _mode(found),
        "F": kinds.get(found["file_type"], "regular file"),
        "Y": int(found["modified"]),
        "a": f"{found['mode']:o}",
        "n": name,
        "s": _BLOCK if is_folder(found) else found["size"],
        **dict.fromkeys("GU", _owner(path)),
        **dict.fromkeys("wxyz", when),
    }
    return re.sub("%(.)", lambda letter: str(fields[letter[1]]), pattern)


def du(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, operands = parse(shell, "abcd:hksx", ["max-depth=", "apparent-size"])
    flags = dict(options)
    depth = "0" if "-s" in flags else flags.get("-d") or flags.get("--max-depth") or "999"
    if not depth.isdecimal():
        raise Failure(f"invalid maximum depth '{depth}'")
    exact = flags.keys() & {"-b", "--apparent-size"}
    lines: list[tuple[int, str]] = []

    def measure(name: str, path: str, found: Metadata, level: int) -> int:
        size: int = found["size"] if exact else _used(found)
        if is_folder(found):
            for child, child_path, metadata in _children(context, shell, path):
                size += measure(posixpath.join(name, child), child_path, metadata, level + 1)
        if level <= int(depth) and (level == 0 or is_folder(found) or "-a" in flags):
            lines.append((size, name))
        return size

    rows, errors = _operands(context, shell, operands or ["."])
    total = sum(measure(*row, 0) for row in rows)
    lines += [(total, "total")] * ("-c" in flags)
    unit = 1 if "-b" in flags else 1024
    text = "".join(
        f"{_human(size) if '-h' in flags else math.ceil(size / unit)}\t{name}\n"
        for size, name in lines
    )
    return BuiltinResult(text, errors, 1 if errors else 0)


def _used(metadata: Metadata) -> int:
    return _BLOCK if is_folder(metadata) else int(math.ceil(metadata["size"] / _BLOCK) * _BLOCK)


def _human(size: float) -> str:
    for unit in ("", "K", "M"):
        if size < 1024 or unit == "M":
            break
        size /= 1024
    return (
        f"{math.ceil(size * 10) / 10}{unit}" if unit and size < 10 else f"{math.ceil(size)}{unit}"
    )


COMMANDS: dict[str, Command] = {"ls": ls, "stat": describe, "du": du}
