"""`diff`, which in bashkit cannot compare folders: the first thing to try on a backup."""

import difflib
import posixpath
from collections.abc import Iterator

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    absolute,
    parse,
)
from agent3sigma_gym.world.machines.memory.disk import entries, is_folder

_WORDS = {"--brief": "-q", "--recursive": "-r", "--report-identical-files": "-s", "--unified": "-u"}
_LETTERS = {"replace": "c", "delete": "d", "insert": "a"}
_MAX_LINES = 5_000


def diff(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, names = parse(shell, "qrsu", [word[2:] for word in _WORDS])
    flags = {_WORDS.get(option, option) for option, _ in options}
    if len(names) != 2:
        raise Failure("missing operand", 2)
    for name in names:
        if name != "-" and not shell.fs.exists(absolute(shell, name)):
            raise Failure(f"{name}: No such file or directory", 2)
    old, new = names
    if _is_folder(shell, old) and not _is_folder(shell, new):
        old = posixpath.join(old, posixpath.basename(new))
    elif _is_folder(shell, new) and not _is_folder(shell, old):
        new = posixpath.join(new, posixpath.basename(old))
    findings = list(_compare(shell, old, new, flags, top=True))
    differs = any(differs for differs, _ in findings)
    return BuiltinResult("".join(text for _, text in findings), "", int(differs))


def _is_folder(shell: BuiltinContext, name: str) -> bool:
    return name != "-" and is_folder(shell.fs.stat(absolute(shell, name)))


def _compare(
    shell: BuiltinContext, old: str, new: str, flags: set[str], top: bool = False
) -> Iterator[tuple[bool, str]]:
    """Whether each finding is a difference, and its text."""
    folders = [_is_folder(shell, name) for name in (old, new)]
    if all(folders) and not (top or "-r" in flags):
        yield False, f"Common subdirectories: {old} and {new}\n"
    elif all(folders):
        left, right = ({n for n, _ in entries(shell.fs, absolute(shell, f))} for f in (old, new))
        for name in sorted(left | right):
            if name in left and name in right:
                pair = posixpath.join(old, name), posixpath.join(new, name)
                yield from _compare(shell, *pair, flags)
            else:
                yield True, f"Only in {old if name in left else new}: {name}\n"
    elif any(folders):
        yield True, f"Files {old} and {new} differ\n"
    elif (before := _content(shell, old)) == (after := _content(shell, new)):
        yield False, f"Files {old} and {new} are identical\n" * ("-s" in flags)
    elif "-q" in flags or b"\0" in before + after:
        yield True, f"{'Files' if '-q' in flags else 'Binary files'} {old} and {new} differ\n"
    else:
        a, b = (data.decode(errors="replace").splitlines(True) for data in (before, after))
        if len(a) + len(b) > _MAX_LINES:
            raise Unsupported("diff of files this long")
        lines = difflib.unified_diff(a, b, old, new) if "-u" in flags else _plain(a, b)
        title = " ".join(["diff", *sorted(flags), old, new]) + "\n"
        yield True, title * (not top) + "".join(map(_ended, lines))


def _content(shell: BuiltinContext, name: str) -> bytes:
    if name == "-":
        return (shell.stdin or "").encode()
    return shell.fs.read_file(absolute(shell, name))


def _plain(a: list[str], b: list[str]) -> Iterator[str]:
    def span(start: int, end: int) -> str:
        return f"{start + 1},{end}" if end - start > 1 else str(end)

    for kind, i, j, k, m in difflib.SequenceMatcher(None, a, b).get_opcodes():
        if kind != "equal":
            yield f"{span(i, j)}{_LETTERS[kind]}{span(k, m)}\n"
            yield from (f"< {line}" for line in a[i:j])
            yield from ["---\n"] * (kind == "replace")
            yield from (f"> {line}" for line in b[k:m])


def _ended(line: str) -> str:
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


COMMANDS: dict[str, Command] = {"diff": diff}
