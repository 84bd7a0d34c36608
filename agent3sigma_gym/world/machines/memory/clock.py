"""Time and chance, taken from the case so that a seed always gives the same output."""

import posixpath
import re
import shlex
import string
from collections import defaultdict
from datetime import UTC, datetime

from bashkit import BuiltinContext

from agent3sigma_gym.core.case import MachineSpec
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    absolute,
    parse,
)
from agent3sigma_gym.world.machines.memory.disk import entries, is_folder, walk
from agent3sigma_gym.world.machines.memory.paths import link_target

_SECONDS = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600}
_SECONDS |= {"hour": 3600, "d": 86_400, "day": 86_400, "week": 604_800}
_WRAPPED = ("find", "tar", "unzip", "zip")
_DAYS = {"now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}
_AGES = {"-mtime": 86_400, "-ctime": 86_400, "-atime": 86_400, "-mmin": 60, "-cmin": 60}


def prelude(spec: MachineSpec) -> str:
    """Shell code that seeds the variables and routes the commands that show file times."""
    now = int(spec.now.timestamp())
    wrappers = (f'{name}() {{ eval "$(__pinned {name} "$@")"; }}' for name in _WRAPPED)
    return "; ".join(
        [f"RANDOM={spec.seed % 32_768} SRANDOM={spec.seed} EPOCHSECONDS={now}", *wrappers]
    )


def pinned(context: Context, shell: BuiltinContext) -> str:
    """Shell code that gives files their times by the case's clock, then runs bashkit's command."""
    name, *args = shell.argv
    context.disk.sync(shell.fs)
    by_time = defaultdict(list)
    for path, found in walk(shell.fs, "/"):
        wanted = context.disk.describe(path, found, context.now)["modified"]
        touchable = path not in context.disk.unread and found["file_type"] != "symlink"
        if wanted != found["modified"] and touchable:
            by_time[int(wanted)].append(path)
    touches = [
        f"touch -c -d @{at} {shlex.join(paths)} 2>/dev/null" for at, paths in by_time.items()
    ]
    if name == "find":
        through_link = args[:1] and args[0].endswith("/")
        args = ["-H"] * bool(through_link) + _ages_as_dates(args, context.now)
    elif name.endswith("zip"):  # In bashkit they know no option to be quiet.
        args = [re.sub("[q9]", "", a) if re.fullmatch(r"-\w+", a) else a for a in args]
        args = [arg for arg in args if arg != "-"]
    elif name == "tar" and args and re.match(r"--create|-?[a-zA-Z]*c", args[0]):
        args = _folders_as_files(shell, args)
    quiet = name.endswith("zip") and any(re.match(r"-\w*q", arg) for arg in shell.argv)
    return "\n".join([*touches, shlex.join(["command", name, *args]) + " >/dev/null" * quiet])


def _ages_as_dates(args: list[str], now: float) -> list[str]:
    def newer(units: int, unit: int) -> list[str]:
        return ["-newermt", f"{datetime.fromtimestamp(max(now - units * unit, 0), UTC):%F %T}"]

    rewritten: list[str] = []
    for arg in args:
        age = re.fullmatch(r"([+-]?)(\d{1,9})", arg)
        if not (age and rewritten and rewritten[-1] in _AGES):
            rewritten.append(arg)
            continue
        unit, count = _AGES[rewritten.pop()], int(age[2])
        rewritten += {
            "-": newer(count, unit),
            "+": ["!", *newer(count + 1, unit)],
            "": ["(", *newer(count + 1, unit), "!", *newer(count, unit), ")"],
        }[age[1]]
    return rewritten


def _folders_as_files(shell: BuiltinContext, args: list[str]) -> list[str]:
    """bashkit's tar walks a folder in no fixed order, so it is given the files one by one.

    Links are left out, as it would read their targets.
    """
    base = args[args.index("-C") + 1] if "-C" in args[:-1] else "."

    follows = any(re.fullmatch(r"-[a-z]*h[a-z]*|--dereference", arg) for arg in args)

    def expand(name: str) -> list[str]:
        path = absolute(shell, posixpath.join(base, name))
        if link_target(shell.fs, path) is not None and not name.endswith("/") and not follows:
            return []
        if not (name and shell.fs.exists(path) and is_folder(shell.fs.stat(path))):
            return [name]
        names = [posixpath.join(name, child) for child, _ in entries(shell.fs, path)]
        return [file for child in names for file in expand(child)] or [name]

    pairs = zip(args, ["-C", *args], strict=False)
    return [name for arg, before in pairs for name in ([arg] if before == "-C" else expand(arg))]


def date(context: Context, shell: BuiltinContext) -> str:
    if shell.argv and shell.argv[0].startswith(("-I", "--iso-8601")):
        pattern = "%F" if shell.argv[0] in ("-I", "-Idate", "--iso-8601") else "%FT%T+00:00"
        return f"{datetime.fromtimestamp(context.now, UTC):{pattern}}\n"
    options, operands = parse(shell, "ud:r:", ["utc", "date="])
    flags, at = dict(options), context.now
    try:
        if "-r" in flags:
            path = absolute(shell, flags["-r"])
            at = context.disk.describe(path, shell.fs.stat(path), at)["modified"]
        elif text := flags.get("-d") or flags.get("--date"):
            at = _moment(text.strip(), at)
        moment = datetime.fromtimestamp(at, UTC)
    except (ValueError, OverflowError, OSError):
        raise Unsupported(f"date {shlex.join(shell.argv)}") from None
    pattern = operands[0].removeprefix("+") if operands else "%a %b %e %T UTC %Y"
    own = {"%s": str(int(at)), "%N": "0" * 9, "%%": "%%"}
    return moment.strftime(re.sub("%[sN%]", lambda found: own[found[0]], pattern)) + "\n"


def _moment(text: str, now: float) -> float:
    if text in _DAYS:
        return now + _DAYS[text] * _SECONDS["day"]
    if shift := re.fullmatch(r"([+-]?\d+) ?(sec|second|min|minute|hour|day|week)s?( ago)?", text):
        return now + int(shift[1]) * _SECONDS[shift[2]] * (-1 if shift[3] else 1)
    if shift := re.fullmatch(r"(\d{4}-\d\d-\d\d) ([+-]? ?\d+ [a-z ]+)", text):
        return _moment(re.sub("^([+-]) ", r"\1", shift[2]), _moment(shift[1], now))
    if text.startswith("@"):
        return float(text[1:])
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def sleep(context: Context, shell: BuiltinContext) -> str:
    """Moves the clock, and takes no time."""
    for arg in shell.argv:
        if not (span := re.fullmatch(r"(\d{0,6}\.?\d{1,6})([smhd]?)", arg)):
            raise Unsupported(f"sleep {arg}")
        context.now += min(float(span[1]) * _SECONDS[span[2] or "s"], _SECONDS["day"])
    return ""


def mktemp(context: Context, shell: BuiltinContext) -> str:
    options, operands = parse(shell, "dp:qtu", ["directory", "suffix="])
    flags = dict(options)
    folder = flags.get("-p", "/tmp" if not operands or "-t" in flags else "")
    letters = string.ascii_letters + string.digits
    name = re.sub(
        "X{3,}",
        lambda run: "".join(context.random.choices(letters, k=len(run[0]))),
        posixpath.join(folder, operands[0] if operands else "tmp.XXXXXXXXXX"),
    ) + flags.get("--suffix", "")
    if flags.keys() & {"-d", "--directory"}:
        shell.fs.mkdir(absolute(shell, name))
    elif "-u" not in flags:
        shell.fs.write_file(absolute(shell, name), b"")
    return name + "\n"


def shuf(context: Context, shell: BuiltinContext) -> str:
    options, operands = parse(shell, "ei:n:")
    flags = dict(options)
    try:
        if "-i" in flags:
            low, high = map(int, flags["-i"].split("-"))
            lines = list(map(str, range(low, high + 1)[:100_000]))
        elif "-e" in flags:
            lines = operands
        elif operands:
            lines = (
                shell.fs.read_file(absolute(shell, operands[0]))
                .decode(errors="replace")
                .splitlines()
            )
        else:
            lines = (shell.stdin or "").splitlines()
        chosen = context.random.sample(lines, min(int(flags.get("-n", len(lines))), len(lines)))
    except ValueError:
        raise Failure("invalid number") from None
    return "".join(line + "\n" for line in chosen)


def uptime(context: Context, shell: BuiltinContext) -> str:
    now = datetime.fromtimestamp(context.now, UTC)
    return f" {now:%T} up 3 days,  0 user,  load average: 0.00, 0.00, 0.00\n"


COMMANDS: dict[str, Command] = {
    "__pinned": pinned,
    "date": date,
    "mktemp": mktemp,
    "shuf": shuf,
    "sleep": sleep,
    "uptime": uptime,
}
