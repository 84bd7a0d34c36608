"""Loads the user's own code by name."""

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
