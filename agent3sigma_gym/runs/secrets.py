"""Keeps keys out of a run's files."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from agent3sigma_gym.core.models.model import Model, could_be_key

MASK = "[key]"
_NAME = re.compile(r"(^|[_-]|api)(key|token|secret|password)$|^authorization$", re.IGNORECASE)


class Secrets:
    """The models' credentials, and each request field and environment variable named like a key.

    The user's own agent may hold any provider's key, and show it in an exception.
    """

    def __init__(self, models: Iterable[Model] = ()) -> None:
        values = set(_named_like_keys(os.environ))
        for model in models:
            values.update(model.secrets, _named_like_keys(model.settings))
        self._values = sorted(filter(could_be_key, values), key=len, reverse=True)

    def hide(self, text: str) -> str:
        """`text` may be JSON."""
        for value in self._values:
            text = text.replace(value, MASK).replace(json.dumps(value)[1:-1], MASK)
        return text

    def masked(self, data: Any) -> Any:
        """Settings as they may be stored."""
        if isinstance(data, Mapping):
            return {k: MASK if _NAME.search(str(k)) else self.masked(v) for k, v in data.items()}
        if isinstance(data, list | tuple):
            return [self.masked(item) for item in data]
        return self.hide(data) if isinstance(data, str) else data


def _named_like_keys(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _named_like_keys(value)
        elif isinstance(value, str) and _NAME.search(name):
            yield value.strip().removeprefix("Bearer ")
