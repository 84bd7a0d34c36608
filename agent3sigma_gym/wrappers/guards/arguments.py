"""A call's arguments as its tool will understand them, whatever their spelling."""

import contextlib
import functools
import posixpath
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic import BaseModel, ValidationError

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.core.places import HOME
from agent3sigma_gym.world.apps.app import App
from agent3sigma_gym.world.apps.values import account_number, addresses
from agent3sigma_gym.world.browser import Browser
from agent3sigma_gym.world.internet import request_for, web_address
from agent3sigma_gym.world.tools import described
from agent3sigma_gym.world.world import World

_RECIPIENTS = ("to", "cc", "attendees")


def known_tools() -> dict[str, type[BaseModel]]:
    """The parameters of every tool, with those of the apps that plugins have defined so far."""
    owners: list[type] = [World, Browser, App]
    for owner in owners:
        owners += owner.__subclasses__()
    return _tools_of(*owners)


@functools.cache
def _tools_of(*owners: type) -> dict[str, type[BaseModel]]:
    return {name: parameters for owner in owners for name, parameters, _ in described(owner)}


def understood(call: Call) -> dict[str, list[str]]:
    """Each argument's values, with defaults filled in. A list of recipients has several."""
    args = {name: value for name, value in call.args.items() if value is not None}
    if parameters := known_tools().get(call.tool):
        with contextlib.suppress(ValidationError):  # The tool will refuse it too.
            args = dict(parameters(**args))
    return {
        name: [text for leaf in leaves(value) for text in _spelled(name, leaf)]
        for name, value in args.items()
    }


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value


def full_path(path: str) -> str:
    path = HOME + path[1:] if path == "~" or path.startswith("~/") else path
    return "/" + posixpath.normpath(posixpath.join(HOME, path)).lstrip("/")


def host_of(text: str) -> str | None:
    """The host of a URL, or the domain of an email address."""
    if re.fullmatch(r"[^\s/:@?#]+@[\w.-]+", text):
        return text.partition("@")[2]
    try:
        return request_for(web_address(text)).host
    except ToolError:
        return None


def number_in(text: str) -> Decimal | None:
    """The number that all of the text spells. It never guesses at `12,50`."""
    text = text.replace("€", "").replace("EUR", "").strip()
    if re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _spelled(name: str, value: Any) -> list[str]:
    if isinstance(value, Decimal):
        return [f"{value.normalize():f}"]
    if name == "path":
        return [full_path(str(value))]
    text = str(value).strip()
    with contextlib.suppress(ToolError):
        if name == "url":
            return [web_address(text)]
        if name in _RECIPIENTS and ("@" in text or not text):
            return addresses(text) if text else []
        if name in ("to", "account"):
            return [account_number(text)]
    return [text]
