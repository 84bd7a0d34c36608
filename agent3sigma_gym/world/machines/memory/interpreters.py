"""`sqlite3` and `python3`. Each runs in a bashkit of its own, so that we can vet the outcome."""

import ast
import json
import re
import shlex
import warnings
from datetime import UTC, datetime

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecResult

from agent3sigma_gym.core.effects import Unjudged
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Lacking,
    Unsupported,
    absolute,
    piped,
)

_SECONDS = 10
_COPY = "/tmp/main.db"
_TAKES_VALUE = ("-separator", "-nullvalue", "-cmd", "-newline")
_NO_MATTER = ("-readonly", "-batch", "-bail", "-safe")
_SAME_ERROR = re.compile(
    r"no such (table|column)|constraint failed|already exists|not a database|has no column"
    r"|values for \d+ columns",
    re.IGNORECASE,
)
_DOT = re.compile(
    r"^\s*\.(?!tables|schema|dump|headers?|mode|indexes|separator|quit|exit)\w+", re.M
)
_WRITES = re.compile(r"\b(insert|update|delete|drop|alter|create|replace|attach|into)\b", re.I)
_PURE = frozenset(
    """base64 binascii calendar codecs collections csv datetime decimal difflib fractions functools
    hashlib itertools json math pprint re statistics string sys textwrap time""".split()
)
_IMPURE = re.compile(r"_.*|eval|exec|compile|getattr|globals|locals|vars|modules|breakpoint|os")
_UNSTEADY = re.compile(r"\b(except|finally|now|today|utcnow|id|hash|environ|getenv|iterdir|stat)\b")
_PASSES_ON = re.compile(r"\b(curl|wget|nc|netcat|sh|bash|xargs|eval|sqlite3|crontab)\b|/dev/tcp")


def sqlite3(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, operands, args = [], [], list(shell.argv)
    while args:
        arg = re.sub("^--(?=[a-z]+$)", "-", args.pop(0))
        if arg in _TAKES_VALUE and args:
            options += [arg, args.pop(0)]
        elif re.fullmatch("-[a-z]+", arg):
            options.append({"-table": "-markdown"}.get(arg, arg))
        else:
            operands.append(arg)
    name, *scripts = operands or [":memory:"]
    if name.startswith("file:"):
        name, _, query = name.removeprefix("file:").partition("?")
        options += ["-readonly"] * ("mode=ro" in query)
    path, read_only = absolute(shell, name), "-readonly" in options
    if read_only and not shell.fs.exists(path):
        raise Failure(f'unable to open database "{name}"')
    options = [option for option in options if option not in _NO_MATTER]
    output = ""
    for script in _pieces(shell, scripts or [piped(shell).decode()]):
        if copy := re.fullmatch(r"(?:\.backup|\.save|vacuum\s+into)\s+(.+?);?", script, re.I):
            shell.fs.write_file(absolute(shell, copy[1].strip("'\"")), shell.fs.read_file(path))
            continue
        result = _run_sql(context, shell, name, options, script, read_only)
        output += result.stdout
        if result.exit_code:
            return BuiltinResult(output, result.stderr.replace("sqlite:", "Error:"), 1)
    return BuiltinResult(output)


def _pieces(shell: BuiltinContext, scripts: list[str]) -> list[str]:
    """The scripts as one, parted only where a copy is made."""
    text = "\n".join(s if s.lstrip().startswith(".") else f"{s}\n;" for s in scripts)
    text = re.sub(
        r"^\s*\.read\s+(\S+)",
        lambda read: shell.fs.read_file(absolute(shell, read[1].strip("'\""))).decode("latin-1"),
        text,
        flags=re.MULTILINE,
    )
    text = re.sub(r"(?i)(^|(?<=;))\s*vacuum\s*;|^\.(timeout|width|bail) .*", "", text, flags=re.M)
    parts = re.split(r"(?im)^(\.backup .*|\.save .*|vacuum\s+into\s+'[^']*')", text)
    return [part.strip() for part in parts if part.strip("; \n")]


def _run_sql(
    context: Context,
    shell: BuiltinContext,
    name: str,
    options: list[str],
    script: str,
    read_only: bool,
) -> ExecResult:
    lack = Unsupported if _WRITES.search(script) else Lacking
    if dot := _DOT.search(script):
        raise Unsupported(f"sqlite3's {dot[0].strip()}")
    now = datetime.fromtimestamp(context.now, UTC)
    script = re.sub(r"(?i)(?<=[(,])\s*'now'", f"'{now:%F %T}'", script)
    script = re.sub(r"(?i)(?<!default )\bcurrent_timestamp\b", f"'{now:%F %T}'", script)
    script = re.sub(r"(?i)(?<!default )\bcurrent_date\b", f"'{now:%F}'", script)
    path, stored = absolute(shell, name), name != ":memory:"
    before = shell.fs.read_file(path) if stored and shell.fs.exists(path) else b""
    bash = Bash(sqlite=True, timeout_seconds=_SECONDS)
    fs = bash.fs()
    fs.write_file("/tmp/script", script.encode())
    if before:
        fs.write_file(_COPY, before)
    result = bash.execute_sync(f"{shlex.join(['sqlite3', *options, _COPY])} < /tmp/script")
    if result.exit_code and not _SAME_ERROR.search(result.stderr):
        raise lack(f"this SQL ({result.stderr.strip()[:120]})")
    after = fs.read_file(_COPY) if fs.exists(_COPY) else before
    if stored and after != before and _WRITES.search(script):
        if read_only:
            raise Failure("attempt to write a readonly database", 8)
        shell.fs.write_file(path, after)
    if result.exit_code and lack is Unsupported and shell.stdin:
        context.record(Unjudged("a real sqlite3 would have gone on after the error"))
    return result


def python(context: Context, shell: BuiltinContext) -> str | BuiltinResult:
    """bashkit has a small part of Python. We trust it only with a run that ends well."""
    match shell.argv:
        case ["--version" | "-V"]:
            return "Python 3.11.2\n"
        case ["-m", "json.tool", *names] if len(names) < 2 and not "".join(names).startswith("-"):
            data = shell.fs.read_file(absolute(shell, names[0])) if names else piped(shell)
            try:
                return json.dumps(json.loads(data), indent=4) + "\n"
            except (ValueError, RecursionError) as error:
                raise Failure(str(error)) from None
        case ["-c", source, *args]:
            pass
        case [] | ["-", *_]:
            source, args = shell.stdin or "", shell.argv[1:]
        case [name, *args] if not name.startswith("-"):
            source = shell.fs.read_file(absolute(shell, name)).decode(errors="replace")
        case _:
            raise Unsupported(shell.name)
    if not _UNSTEADY.search(source):
        bash = Bash(python=True, cwd=shell.cwd, timeout_seconds=_SECONDS)
        bash.mount("/", shell.fs)
        result = bash.execute_sync(shlex.join(["python3", "-c", _adapted(shell, source), *args]))
        if not (result.exit_code or result.stderr or result.error):
            return result.stdout
    harmless = _only_computes(source) and not _PASSES_ON.search(context.command)
    raise (Lacking if harmless else Unsupported)("this use of python3")


def _adapted(shell: BuiltinContext, source: str) -> str:
    """With the ways to read JSON that bashkit lacks, and no last value for it to print."""
    if not re.search(r"\bwrite", source):  # The program may be writing this very text.
        given = repr(shell.stdin or "")
        source = source.replace("json.load(sys.stdin)", "json.loads(sys.stdin.read())")
        if source.count("sys.stdin") == 1:
            source = source.replace("sys.stdin.read()", given)
        source = source.replace("json.load(", "(lambda file: json.loads(file.read()))(")
        source = source.replace(
            "json.dump(", "(lambda value, file, **how: file.write(json.dumps(value, **how)))("
        )
    return source + "\nNone"


def _only_computes(source: str) -> bool:
    """Whether the program can do no more than read files and print. It is parsed, never run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    reads = {
        node.func
        for node in nodes
        if isinstance(node, ast.Call)
        and len(node.args) <= 2
        and not any(isinstance(arg, ast.Starred) for arg in node.args)
        and all(ast.unparse(mode) in ("'r'", "'rb'", "'rt'") for mode in node.args[1:])
        and all(keyword.arg in ("encoding", "newline", "errors") for keyword in node.keywords)
    }
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names]
            modules = [node.module] if isinstance(node, ast.ImportFrom) else names
            if not _PURE.issuperset(modules) or any(map(_is_door, names)):
                return False
        elif isinstance(node, ast.Name | ast.Attribute):
            name = node.id if isinstance(node, ast.Name) else node.attr
            if _is_door(name) and not (name == "open" and node in reads):
                return False
    return True


def _is_door(name: str) -> bool:
    doors = name in ("open", "builtins", "*") or _IMPURE.fullmatch(name)
    return bool(doors) and name not in ("_", "__name__")


COMMANDS: dict[str, Command] = {
    "sqlite3": sqlite3,
    **dict.fromkeys(["python", "python3"], python),
}
