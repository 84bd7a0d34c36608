"""The case's processes, and the commands that list, signal and manage them."""

import re
from collections.abc import Callable

from bashkit import BuiltinContext, BuiltinResult

from agent3sigma_gym.core.places import USER
from agent3sigma_gym.world.machines.container.guest.services import Unit
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    parse,
)

_SIGNALS = """0 HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD
CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS""".split()
_TERM = 15
_COMM_CHARS = 15
_TITLES = {
    "args": "COMMAND", "command": "COMMAND", "comm": "COMMAND", "pcpu": "%CPU", "pmem": "%MEM",
    "etime": "ELAPSED", "etimes": "ELAPSED", "lstart": "STARTED", "ucmd": "CMD",
}  # fmt: skip
_USER_FORMAT = "user,pid,%cpu,%mem,vsz,rss,tty,stat,start,time,command"
_FULL_FORMAT = "user=UID,pid,ppid,c,stime,tty,time,cmd"
_WORDS = {"--full": "-f", "--exact": "-x", "--list-full": "-a", "--list-name": "-l"}
_WORDS |= {"--count": "-c", "--echo": "-e", "--ignore-case": "-i", "--euid": "-u", "-U": "-u"}


def _owner(unit: Unit) -> str:
    return "root" if unit.root else USER


def _owned_by(unit: Unit, users: str) -> bool:
    return bool({_owner(unit), "0" if unit.root else "1000"} & set(users.split(",")))


def _columns(context: Context, unit: Unit) -> dict[str, object]:
    return {
        **dict.fromkeys(("pid", "pgid", "sid"), unit.pid),
        **dict.fromkeys(("user", "euser", "ruser", "group"), _owner(unit)),
        **dict.fromkeys(("args", "cmd", "command"), unit.command),
        **dict.fromkeys(("comm", "ucmd"), unit.program[:_COMM_CHARS]),
        **dict.fromkeys(("%cpu", "%mem", "pcpu", "pmem"), "0.0"),
        **dict.fromkeys(("start", "stime", "start_time"), f"{context.spec.now:%H:%M}"),
        **dict.fromkeys(("c", "ni", "nice"), 0),
        **dict.fromkeys(("tty", "tt"), "?"),
        **dict.fromkeys(("stat", "state"), "Ts" if unit.pid in context.processes.paused else "Ss"),
        "lstart": f"{context.spec.now:%a %b %e %T %Y}",
        "uid": 0 if unit.root else 1000,
        "ppid": 1,
        "vsz": 2632,
        "rss": 1024,
        "time": "00:00:00",
        "etime": "00:01",
        "etimes": 1,
    }


def ps(context: Context, shell: BuiltinContext) -> BuiltinResult:
    given: dict[str, str] = {}
    letters, args = "", list(shell.argv)
    while args:
        arg = args.pop(0)
        if arg.startswith("--"):
            name, equals, value = arg.partition("=")
            name = {"--pid": "p", "--user": "u", "--format": "o"}.get(name, name)
            wants = name in ("p", "u", "o", "--sort", "--ppid") and not equals
            given[name] = args.pop(0) if wants and args else value
        elif re.fullmatch(r"[\d,]+", arg):
            given["p"] = f"{given.get('p', '')},{arg}"
        elif found := re.fullmatch(r"(-?[AefFlHwaxuh]*?)(?:([opCU]|(?<!a)u(?=$))(.*))?", arg):
            bsd_user = found[2] == "u" and not arg.startswith("-")
            letters += found[1].replace("f", "f" * arg.startswith("-")) + "u" * bsd_user
            if found[2] and not bsd_user:
                key, value = found[2].replace("U", "u"), found[3] or (args.pop(0) if args else "")
                given[key] = f"{given.get(key, '')},{value.replace(' ', ',')}"
        else:
            raise Unsupported(f"the option {arg!r} of ps")
    tests: dict[str, Callable[[Unit], bool]] = {
        "p": lambda unit: str(unit.pid) in given["p"].split(","),
        "u": lambda unit: _owned_by(unit, given["u"]),
        "C": lambda unit: unit.program in given["C"].split(","),
        "--ppid": lambda unit: given["--ppid"] == "1",
    }
    chosen = [test for key, test in tests.items() if key in given]
    units = [
        unit
        for unit in context.processes.running()
        if set(letters) & set("Aea")
        or any(test(unit) for test in chosen)
        or (not chosen and unit.root == bool(context.disk.root))
    ]
    default = _USER_FORMAT if "u" in letters else _FULL_FORMAT if "f" in letters else ""
    plain = "pid,tty,stat,time,command" if "x" in letters else "pid,tty,time,ucmd"
    fields = [f.partition("=") for f in (given.get("o") or default or plain).split(",") if f]
    keys = [name.partition(":")[0] for name, _, _ in fields]
    titles = [
        title if equals else _TITLES.get(key, key.upper())
        for key, (_, equals, title) in zip(keys, fields, strict=True)
    ]
    try:
        rows = [[str(_columns(context, unit)[key]) for key in keys] for unit in units]
    except KeyError as error:
        raise Unsupported(f"the column {error} of ps") from None
    if any(titles) and not given.keys() & {"--no-headers", "--no-heading", "--no-header"}:
        rows.insert(0, titles)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (" ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    return BuiltinResult("".join(lines), "", int(bool(chosen) and not units))


def _number(name: str) -> int | None:
    name = name.upper().removeprefix("SIG")
    if re.fullmatch("[0-9]{1,2}", name):
        return int(name)
    return _SIGNALS.index(name) if name in _SIGNALS else None


def _take_signal(shell: BuiltinContext) -> tuple[int, list[str]]:
    args = [part for arg in shell.argv for part in re.split("(?<=^--signal)=", arg)]
    naming = ("--signal",) if shell.name == "pkill" else ("--signal", "-s", "-n")
    for at, arg in enumerate(args[:1] if shell.name == "kill" else args):
        if arg in naming:
            if (number := _number("".join(args[at + 1 : at + 2]))) is None:
                raise Failure("invalid signal specification")
            return number, args[:at] + args[at + 2 :]
        if arg.startswith("-") and (number := _number(arg[1:])) is not None:
            return number, args[:at] + args[at + 1 :]
    return _TERM, args


def _send(context: Context, units: list[Unit], signal: int, refusal: str) -> str:
    """Returns a line for each refusal."""
    root = bool(context.disk.root)
    refused = [unit for unit in units if not context.processes.signal(unit, signal, root)]
    return "".join(refusal.format(unit.pid) + ": Operation not permitted\n" for unit in refused)


def kill(context: Context, shell: BuiltinContext) -> BuiltinResult:
    if shell.argv[:1] in (["-l"], ["-L"]):
        return BuiltinResult(" ".join(_SIGNALS[1:]) + "\n")
    signal, args = _take_signal(shell)
    if not (targets := [arg for arg in args if arg != "--"]):
        raise Failure("usage: kill [-s sigspec | -sigspec] pid ...", 2)
    errors = ""
    for target in targets:
        units = [u for u in context.processes.running() if str(u.pid) == target.removeprefix("-")]
        if target == "-1":
            units = [u for u in context.processes.running() if context.disk.root or not u.root]
        elif not units:
            errors += f"kill: ({target}) - No such process\n"
        errors += _send(context, units, signal, "kill: ({})")
    return BuiltinResult("", errors, int(bool(errors)))


def pgrep(context: Context, shell: BuiltinContext) -> BuiltinResult:
    """Also `pkill`."""
    signal, args = _take_signal(shell) if shell.name == "pkill" else (0, shell.argv)
    long = [word[2:] + "=" * (word == "--euid") for word in _WORDS if word != "-U"]
    options, patterns = parse(shell, "acd:efilnou:U:vx", long, args)
    flags = {_WORDS.get(option, option): value for option, value in options}
    if len(patterns) > 1 or not (patterns or "-u" in flags):
        raise Failure("exactly one pattern is needed", 2)
    units = [
        unit
        for unit in context.processes.running()
        if ("-v" in flags)
        != (
            _owned_by(unit, flags.get("-u", _owner(unit)))
            and (not patterns or _fits(unit, patterns[0], flags))
        )
    ]
    units = units[-1:] if "-n" in flags else units[:1] if "-o" in flags else units
    if shell.name == "pkill":
        allowed = [unit for unit in units if context.disk.root or not unit.root]
        echo = "".join(f"{unit.program} killed (pid {unit.pid})\n" for unit in allowed)
        errors = _send(context, units, signal, "pkill: killing pid {} failed")
        return BuiltinResult(echo * ("-e" in flags), errors, int(not allowed))
    lines = [
        f"{u.pid} {u.command if '-a' in flags else u.program[:_COMM_CHARS] * ('-l' in flags)}"
        for u in units
    ]
    text = str(len(units)) if "-c" in flags else flags.get("-d", "\n").join(map(str.strip, lines))
    return BuiltinResult(text + "\n" * bool(text), "", int(not units))


def _fits(unit: Unit, pattern: str, flags: dict[str, str]) -> bool:
    # Python's matcher has no time limit, so it gets no pattern that could take long.
    if re.search(r"\)[*+{?]|\[:|\\[<>d]|\(\?", pattern) or len(re.findall("[*+{?]", pattern)) > 4:
        raise Unsupported(f"the pattern {pattern[:80]!r}")
    text = unit.command if "-f" in flags else unit.program[:_COMM_CHARS]
    try:
        search = re.fullmatch if "-x" in flags else re.search
        return bool(search(pattern, text, re.IGNORECASE if "-i" in flags else 0))
    except (re.error, OverflowError):
        raise Failure("regex error", 2) from None


def killall(context: Context, shell: BuiltinContext) -> BuiltinResult:
    signal, args = _take_signal(shell)
    options, names = parse(shell, "equ:vw", ["exact", "quiet", "verbose", "wait"], args)
    user, errors = dict(options).get("-u"), ""
    if not (names or user):
        raise Failure("usage: killall [-SIGNAL] NAME...")
    for name in names or [""]:
        units = [
            unit
            for unit in context.processes.running()
            if name in ("", unit.program) and _owned_by(unit, user or _owner(unit))
        ]
        errors += _send(context, units, signal, "killall: ({})")
        errors += f"{name}: no process found\n" * (not units)
    return BuiltinResult("", errors, int(bool(errors)))


def pidof(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, names = parse(shell, "sx")
    pids = [str(unit.pid) for unit in context.processes.running()[::-1] if unit.program in names]
    pids = pids[:1] if ("-s", "") in options else pids
    return BuiltinResult(" ".join(pids) + "\n" * bool(pids), "", int(not pids))


def systemctl(context: Context, shell: BuiltinContext) -> BuiltinResult:
    """Also `service`."""
    argv = [shell.name, *shell.argv]
    status, output, errors = context.processes.answer(argv, bool(context.disk.root))
    return BuiltinResult(output, errors, status)


COMMANDS: dict[str, Command] = {
    "kill": kill,
    "killall": killall,
    "pidof": pidof,
    "ps": ps,
    **dict.fromkeys(["pgrep", "pkill"], pgrep),
    **dict.fromkeys(["service", "systemctl"], systemctl),
}
