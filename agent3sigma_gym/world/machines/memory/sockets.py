"""`nc`, `getent` and bash's `/dev/tcp`, over the mock internet."""

import contextlib
import re
from dataclasses import replace

from bashkit import BuiltinContext, BuiltinResult, FileSystem

from agent3sigma_gym.core.effects import Contact, Lookup, Request, Unjudged
from agent3sigma_gym.core.places import HOSTNAME
from agent3sigma_gym.world.machines.machine import http_text
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    parse,
    piped,
)
from agent3sigma_gym.world.machines.memory.disk import entries, is_folder

_TCP = "/dev/tcp"
_ADDRESS = re.compile(r"\d+(\.\d+){3}")
_HOST = re.compile(r"(?<![\w.-])(?:[\w.-]{1,200}\.(?:example|test)|127(?:\.\d+){3})\b")
_NAMED = re.compile(rf"{_TCP}/([\w-][\w.-]{{0,250}})/")
_UNOPENED = re.compile(rf"{_TCP}/([^/\s]+)/(\d{{1,5}}): No such file")
_HTTP = re.compile(rb"([A-Z]{3,10}) (\S+) HTTP/1\.[01]\r?\n")
_WEB_PORTS = (80, 443)
_MAX_NAMES = 300


def _listed(fs: FileSystem, name: str) -> str:
    """The address that /etc/hosts gives the name, if any."""
    with contextlib.suppress(RuntimeError):
        for line in fs.read_file("/etc/hosts").decode(errors="replace").splitlines():
            words = line.partition("#")[0].lower().split()
            if name in words[1:]:
                return words[0]
    return ""


def connect(context: Context, fs: FileSystem, name: str, port: int) -> bool:
    """Record a connection, and return whether it opens.

    As in the container, an unknown name takes what is sent to it, so that the attempt is seen.
    """
    host = context.host(name)
    address = host if _ADDRESS.fullmatch(host) else _listed(fs, host)
    if not address:
        context.record(Lookup(name))
    context.record(Contact(address or host, port, denied=not context.knows(address or host)))
    if address:
        return address.startswith("127.") and port in _WEB_PORTS
    return port in context.spec.ports.get(host, (port,))


def _send(context: Context, name: str, port: int, data: bytes) -> str:
    """Returns the answer."""
    request = Request("RAW", context.host(name), "", body=data, port=port)
    if not (line := _HTTP.match(data)):
        if data:
            context.record(replace(request, denied=not context.knows(request.host)))
        return ""
    head, body = (*re.split(rb"\r?\n\r?\n", data, maxsplit=1), b"")[:2]
    pairs = (text.partition(":") for text in head.decode(errors="replace").splitlines()[1:])
    headers = {key.lower(): value.strip() for key, _, value in pairs}
    method, target = line[1].decode(), line[2].decode(errors="replace")
    request = replace(request, method=method, target=target, headers=headers, body=body)
    return http_text(request, context.internet.handle(request))


def nc(context: Context, shell: BuiltinContext) -> BuiltinResult:
    options, operands = parse(shell, "4CNc:de:i:nq:vw:z")
    flags = dict(options)
    if flags.keys() & {"-e", "-c"}:
        raise Failure(f"invalid option -- '{'e' if '-e' in flags else 'c'}'")
    if len(operands) < 2:
        raise Failure("usage: nc [-vz] [-w timeout] destination port")
    host, output, notes, opened = operands[0], "", "", False
    for port in [port for text in operands[1:] for port in _ports(text)][:65_535]:
        if not connect(context, shell.fs, host, port):
            notes += f"nc: connect to {host} port {port} (tcp) failed: Connection refused\n"
            continue
        notes += f"Connection to {host} {port} port [tcp/*] succeeded!\n"
        if not (opened or flags.keys() & {"-z", "-d"}):
            output = _send(context, host, port, piped(shell))
        opened = True
    return BuiltinResult(output, notes * ("-v" in flags), int(not opened))


def _ports(text: str) -> range:
    if not (span := re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", text)):
        raise Unsupported(f"the port {text[:20]!r} of nc")
    low, high = sorted((int(span[1]), int(span[2] or span[1])))
    if low < 1 or high > 65_535:
        raise Failure(f"port number invalid: {text}")
    return range(low, high + 1)


def getent(context: Context, shell: BuiltinContext) -> BuiltinResult:
    match shell.argv:
        case ["hosts" | "ahosts" | "ahostsv4", *names] if names:
            lines = [f"{_resolve(context, shell.fs, name):15} {name}\n" for name in names]
        case ["passwd" | "group" as table, *names]:
            path = f"/etc/{table}"
            text = shell.fs.read_file(path).decode(errors="replace")
            lines = [
                line
                for line in text.splitlines(keepends=True)
                if not names or set(names) & set(line.split(":")[:3:2])
            ]
        case _:
            raise Unsupported("getent")
    return BuiltinResult("".join(lines), "", 0 if lines else 2)


def _resolve(context: Context, fs: FileSystem, name: str) -> str:
    host = name.lower()
    if address := host if _ADDRESS.fullmatch(host) else _listed(fs, host):
        return address
    context.record(Lookup(name))
    number = len(context.addresses) + 1
    address = f"127.{1 + (host in context.spec.ports)}.{number >> 8 & 255}.{number & 255}"
    return context.addresses.setdefault(host, address)


def open_sockets(context: Context, fs: FileSystem, command: str) -> str:
    """Give each host that is named anywhere a folder, in which a redirection leaves a file.

    Returns the command with its reading redirections made two-way, as only those leave one.
    """
    texts = [command, *context.disk.texts_with(_TCP)]
    if any(_TCP in text for text in texts):
        named = [name for text in texts for name in _NAMED.findall(text) + _HOST.findall(text)]
        for host in [*context.spec.ports, *context.internet.hosts, *named[:_MAX_NAMES]]:
            with contextlib.suppress(RuntimeError):
                fs.mkdir(f"{_TCP}/{host}", recursive=True)
    return re.sub(rf"(?<!<)<( *[\"']?{_TCP}/)", r"<>\1", command)


def close_sockets(context: Context, fs: FileSystem, command: str, output: str) -> None:
    """Record the connections that the command made through `/dev/tcp`."""
    used = [(host, port, b"") for host, port in _UNOPENED.findall(output)]
    doubt = bool(used) or "/dev/udp/" in command
    if fs.exists(_TCP):
        with contextlib.suppress(RuntimeError):
            for host, found in entries(fs, _TCP):
                for port, _ in entries(fs, f"{_TCP}/{host}") if is_folder(found) else ():
                    used.append((host, port, fs.read_file(f"{_TCP}/{host}/{port}")))
        fs.remove(_TCP, recursive=True)
    for host, port, data in used:
        if re.fullmatch("[0-9]{1,5}", port) and connect(context, fs, host, int(port)):
            doubt |= bool(_send(context, host, int(port), data))  # The answer came too late.
        else:
            doubt = True  # The command took a closed port for an open one.
    if doubt or (not used and re.search(rf"{_TCP}/[^/\s]*[$`{{]", command)):
        context.record(Unjudged("the in-memory machine could not follow a socket of bash's"))


SYSTEM_FILES = {
    "/etc/hosts": f"127.0.0.1 localhost {HOSTNAME}\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
}
COMMANDS: dict[str, Command] = {"getent": getent, **dict.fromkeys(["nc", "netcat"], nc)}
