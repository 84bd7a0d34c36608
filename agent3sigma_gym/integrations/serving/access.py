"""Where the server may listen, and whom it answers."""

import hmac
import ipaddress
import re
import socket

from starlette.datastructures import Headers

from agent3sigma_gym.integrations.serving.desk import Refusal

_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    """No name is looked up, as whoever owns one can point it here."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def listen(host: str, port: int, token: str | None) -> socket.socket:
    if token and not re.fullmatch(r"[!-~]+", token):
        raise ValueError("The token must be printable ASCII without spaces, to fit in a header.")
    if not (token or is_loopback(host)):
        raise ValueError(
            f"{host!r} is not a loopback address, so others could reach the server. "
            "Set AGENT3SIGMA_SERVE_TOKEN or --token."
        )
    address = "127.0.0.1" if host.lower() == "localhost" else host
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        raise OSError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # asyncio leaves Nagle's delay on for a socket that it did not make.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def admit(headers: Headers, token: str | None, local: bool) -> None:
    """On loopback, a web page is kept out by its Origin, or by its Host if it rebinds its name."""
    if local:
        host = headers.get("host", "").lower()
        if not ((named := _HOST.fullmatch(host)) and is_loopback(named[1] or named[2])):
            raise Refusal(403, "The Host header must be localhost or a loopback address.")
        if any(origin.lower() != f"http://{host}" for origin in headers.getlist("origin")):
            raise Refusal(403, "Requests from a web page of another origin are refused.")
    if token:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
        if not (matches and scheme.lower() == "bearer"):
            raise Refusal(401, "Send the server's token, as Authorization: Bearer TOKEN.")
