"""Loads the user's own code by name, and tells one function of theirs from another."""

import contextlib
import hashlib
import inspect
import json
import os
import pkgutil
import sys
from typing import Any


def import_named(name: str, what: str) -> Any:
    """A module, or a `module:attribute`, which may be in the current folder."""
    if os.getcwd() not in sys.path and not name.startswith("agent3sigma_gym."):
        sys.path.append(os.getcwd())
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"Cannot load the {what} {name}: {error}.") from None


def name_of(function: object) -> str:
    """`module:function`, which names a function in a run's settings."""
    function = getattr(function, "func", function)  # A functools.partial.
    name = getattr(function, "__qualname__", type(function).__qualname__)
    return f"{getattr(function, '__module__', '')}:{name.rpartition('<locals>.')[2]}"


def source_of(function: Any) -> list[str]:
    """Its words, or none if its source cannot be found."""
    code = getattr(function, "func", function)
    try:
        return inspect.getsource(code if hasattr(code, "__name__") else type(code)).split()
    except (OSError, TypeError):
        return []


def bound_values(function: Any) -> list[Any]:
    """A partial's arguments, and the texts that a closure or an object holds, such as a prompt.

    Other state is left out, as it may well be a counter.
    """
    code = getattr(function, "func", function)
    held: list[Any] = []
    for cell in getattr(code, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            held.append(cell.cell_contents)
    if not isinstance(code, type):
        held += getattr(getattr(code, "__self__", code), "__dict__", {}).values()
    given = [*getattr(function, "args", ()), *getattr(function, "keywords", {}).items()]
    return [*given, *(value for value in held if isinstance(value, str))]


def digest(value: object) -> str:
    text = json.dumps(value, skipkeys=True, default=lambda other: type(other).__name__)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
