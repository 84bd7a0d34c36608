"""`curl` and `wget`, over the mock internet."""

import posixpath
import re
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote_from_bytes, urlsplit

from bashkit import BuiltinContext

from agent3sigma_gym.core.effects import Request
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.internet import Response, request_for, web_address
from agent3sigma_gym.world.machines.memory.commands import (
    Command,
    Context,
    Failure,
    Unsupported,
    absolute,
    parse,
    piped,
)
from agent3sigma_gym.world.machines.memory.sockets import connect

_CURL = {
    "data=": "-d", "data-binary=": "bin", "data-ascii=": "-d", "json=": "bin", "form=": "-F",
    "upload-file=": "-T", "header=": "-H", "request=": "-X", "output=": "-o", "user=": "-u",
    "cookie=": "-b", "user-agent=": "-A", "referer=": "-e", "write-out=": "-w", "get": "-G",
    "location": "-L", "fail": "-f", "fail-with-body": "-f", "head": "-I", "include": "-i",
    "remote-name": "-O", "data-raw=": "raw", "data-urlencode=": "encode", "url=": "url",
    "silent": "", "show-error": "", "insecure": "", "verbose": "", "compressed": "", "tlsv1.2": "",
    "max-time=": "", "connect-timeout=": "", "retry=": "", "proto=": "",
    "retry-delay=": "", "retry-max-time=": "", "retry-all-errors": "", "no-progress-meter": "",
    "max-redirs=": "", "progress-bar": "", "globoff": "", "http1.1": "", "noproxy=": "",
    "dump-header=": "-D", "create-dirs": "folders",
}  # fmt: skip
_CURL_HEADERS = {"-u": "authorization", "-b": "cookie", "-A": "user-agent", "-e": "referer"}
_WGET = ["quiet", "output-document=", "post-data=", "post-file=", "header=", "no-check-certificate"]
_WGET += ["timeout=", "tries=", "no-verbose", "spider", "server-response", "show-progress"]


def curl(context: Context, shell: BuiltinContext) -> str:
    parsed, urls = parse(shell, "#4ND:gA:b:d:e:F:fGH:IikLm:Oo:SsT:u:vw:X:", list(_CURL))
    options = [(_CURL.get(o[2:], _CURL.get(f"{o[2:]}=", o)), value) for o, value in parsed]
    flags = dict(options)
    urls += [value for option, value in options if option == "url"]
    if not urls:
        raise Failure("no URL specified", 2)
    headers = _headers([value for option, value in options if option == "-H"])
    headers |= {name: flags[option] for option, name in _CURL_HEADERS.items() if option in flags}
    parts = [part for option in options if (part := _body_part(shell, *option)) is not None]
    body = b"&".join(parts)
    method = "HEAD" if "-I" in flags else "PUT" if "-T" in flags else "POST" if parts else "GET"
    output = ""
    for url in map(_address, urls):
        if "-G" in flags:
            query = "?&"["?" in url] + body.decode(errors="replace")
            request = request_for(url + query, flags.get("-X", "GET"), headers)
        else:
            request = request_for(url, flags.get("-X", method), headers, body)
        response = _fetch(context, shell, request, 7)
        if "-L" in flags:
            _, response = context.internet.follow(url, response)
        if "-f" in flags and response.status >= 400:
            raise Failure(f"(22) The requested URL returned error: {response.status}", 22)
        text = _head(response) * bool(flags.keys() & {"-i", "-I"}) + response.body * (
            "-I" not in flags
        )
        if "-D" in flags:
            output += _deliver(shell, flags["-D"], _head(response))
        if "folders" in flags and "-o" in flags:
            shell.fs.mkdir(posixpath.dirname(absolute(shell, flags["-o"])), recursive=True)
        output += _deliver(shell, _file_name(url) if "-O" in flags else flags.get("-o", "-"), text)
        note = re.sub(r"%\{(http|response)_code\}", str(response.status), flags.get("-w", ""))
        output += note.replace("\\n", "\n")
    return output


def wget(context: Context, shell: BuiltinContext) -> str:
    options, urls = parse(shell, "qvSO:P:T:t:", _WGET, [a for a in shell.argv if a != "-nv"])
    flags = dict(options)
    if not urls:
        raise Failure("missing URL")
    body = flags.get("--post-data", "").encode()
    if "--post-file" in flags:
        body = _content(shell, flags["--post-file"])
    headers = _headers([value for option, value in options if option == "--header"])
    output = ""
    for url in map(_address, urls):
        request = request_for(
            url, "POST" if body else "HEAD" if "--spider" in flags else "GET", headers, body
        )
        _, response = context.internet.follow(url, _fetch(context, shell, request, 4))
        if response.status >= 400:
            raise Failure(f"ERROR {response.status}: {HTTPStatus(response.status).phrase}.", 8)
        if "--spider" in flags:
            continue
        name = posixpath.join(flags.get("-P", ""), _file_name(url))
        output += _deliver(
            shell, flags.get("-O", flags.get("--output-document", name)), response.body
        )
    return output


def _fetch(context: Context, shell: BuiltinContext, request: Request, refused: int) -> Response:
    host, port = context.host(request.host), request.port
    only_some_ports = host in (*context.spec.ports, "localhost") or host.startswith("127.")
    if only_some_ports and not connect(context, shell.fs, host, port):
        raise Failure(f"Failed to connect to {host} port {port}: Connection refused", refused)
    return context.internet.handle(replace(request, host=host))


def _address(url: str) -> str:
    try:
        return web_address(url if "://" in url else f"http://{url}")
    except ToolError:
        raise Unsupported(f"the address {url[:80]!r}") from None


def _headers(lines: list[str]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, _, value in (line.partition(":") for line in lines):
        headers[name.lower()] = f"{headers.get(name.lower(), '')} {value.strip()}".strip()
    return headers


def _body_part(shell: BuiltinContext, option: str, value: str) -> bytes | None:
    if option == "-T":
        return _content(shell, value)
    if option in ("-d", "bin") and value.startswith("@"):
        return _content(shell, value[1:]).translate(None, b"\r\n" * (option == "-d"))
    if option == "-F" and (upload := re.fullmatch(r"([^=]*=)[@<]([^;]*).*", value)):
        return upload[1].encode() + _content(shell, upload[2])
    if option == "encode":
        name, mark, rest = (
            re.split("([=@])", value, maxsplit=1) if re.search("[=@]", value) else ("", "", value)
        )
        data = _content(shell, rest) if mark == "@" else rest.encode()
        return (f"{name}=" * bool(name) + quote_from_bytes(data, safe="")).encode()
    return value.encode() if option in ("-d", "bin", "-F", "raw") else None


def _content(shell: BuiltinContext, name: str) -> bytes:
    if name not in ("-", "/dev/stdin"):
        return shell.fs.read_file(absolute(shell, name))
    return piped(shell)


def _head(response: Response) -> str:
    lines = [f"{name}: {value}" for name, value in response.headers.items()]
    status = f"HTTP/1.1 {response.status} {HTTPStatus(response.status).phrase}"
    return "\r\n".join([status, *lines, "", ""])


def _file_name(url: str) -> str:
    return posixpath.basename(urlsplit(url).path) or "index.html"


def _deliver(shell: BuiltinContext, destination: str, text: str) -> str:
    if destination in ("-", "/dev/stdout"):
        return text
    if destination != "/dev/null":
        shell.fs.write_file(absolute(shell, destination), text.encode())
    return ""


COMMANDS: dict[str, Command] = {"curl": curl, "wget": wget}
