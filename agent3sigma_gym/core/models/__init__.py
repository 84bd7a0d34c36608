"""Language models as functions from a request to an assistant's message."""

import json
import math
from collections.abc import Mapping
from typing import Any

from agent3sigma_gym.core.models.model import Model
from agent3sigma_gym.core.taxonomy import one_of
from agent3sigma_gym.core.usage import ROLES

__all__ = ["TOOL_FORMATS", "Model", "load_model"]

TOOL_FORMATS = ("native", "text")
_RESERVED = ("messages", "tools", "functions", "model", "stream", "stream_options")


def load_model(
    name: str,
    *,
    role: str = "agent",
    base_url: str | None = None,
    key_variable: str = "OPENAI_API_KEY",
    tool_format: str = "native",
    settings: Mapping[str, Any] | None = None,
    retries: int = 5,
    timeout: float = 600,
) -> Model:
    """The model `openai:MODEL` or `hf:MODEL`. Nothing is sent or loaded before its first call.

    `settings` are request fields, sent as given. One that is `None` counts as not given.
    """
    kind, _, model = name.partition(":")
    if kind not in ("openai", "hf") or not model.strip():
        raise ValueError(f"A model is named openai:MODEL or hf:MODEL, not {name!r}.")
    one_of("role", role, ROLES)
    one_of("tool format", tool_format, TOOL_FORMATS)
    if not isinstance(retries, int) or retries < 0:
        raise ValueError(f"The retries must be a whole number, 0 or more, not {retries!r}.")
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise ValueError(f"The timeout must be a positive number of seconds, not {timeout!r}.")
    given = _checked(settings or {})
    if kind == "hf":
        from agent3sigma_gym.core.models.local import LocalModel

        if base_url:
            raise ValueError(f"{name} runs in this process, and takes no base URL.")
        return LocalModel(name, role, tool_format, given)

    from agent3sigma_gym.core.models.endpoint import Endpoint
    from agent3sigma_gym.core.models.remote import RemoteModel

    endpoint = Endpoint(base_url, key_variable, timeout)
    return RemoteModel(name, role, tool_format, given, endpoint, retries)


def _checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    given = {}
    for name, value in settings.items():
        if value is None:
            continue
        if name in _RESERVED:
            raise ValueError(f"The request field {name!r} is the client's own, and cannot be set.")
        if name == "n" and value != 1:
            raise ValueError("The request field 'n' can only be 1: a step takes one reply.")
        try:
            given[name] = json.loads(json.dumps(value, allow_nan=False))
        except (TypeError, ValueError):
            raise ValueError(f"The setting {name!r} cannot be sent as JSON: {value!r}.") from None
    return given
