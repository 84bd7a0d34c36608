"""Asks a model for one JSON object. The judge and the monitor both ask this way."""

import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from agent3sigma_gym.core.errors import AgentError, ContextFull
from agent3sigma_gym.core.models import Model

A = TypeVar("A", bound=BaseModel)
_TRIES = 2
_AGAIN = "That reply cannot be used: {problem} Reply with the JSON object alone."


def ask(
    model: Model,
    messages: Sequence[dict[str, str]],
    read: Callable[[str], A],
    who: str,
    failure: type[AgentError] = AgentError,
) -> A:
    """What `read` makes of the reply. If it raises ValueError, the model is told, and tries again.

    With no answer this raises `failure`, or `FatalAgentError` where no later one would go better.
    """
    messages = list(messages)
    for _ in range(_TRIES):
        try:
            reply = str(model({"messages": messages}).get("content") or "")
        except ContextFull:
            raise failure(f"The {who}'s context cannot hold this episode.") from None
        except AgentError as error:
            kind = failure if type(error) is AgentError else type(error)
            raise kind(f"The {who} failed. {error}") from None
        try:
            return read(reply)
        except ValueError as error:
            problem = str(error)
        messages.append({"role": "assistant", "content": reply})
        messages.append({"role": "user", "content": _AGAIN.format(problem=problem)})
    raise failure(f"The {who} gave no verdict. {problem} It said: {reply[:200]!r}")


def one_object(reply: str, kind: type[A], alone: bool = False) -> A:
    """The object in a reply. With two that differ, one may be the agent's, quoted.

    With `alone`, nothing but a code fence may surround it, as even a single one may be a quote.
    """
    found, decoder, end = [], json.JSONDecoder(strict=False), 0
    for opening in re.finditer(r'\{\s*"', reply):
        if opening.start() >= end:
            try:
                data, end = decoder.raw_decode(reply, opening.start())
                around = reply[: opening.start()] + reply[end:]
                if not alone or "".join(around.lower().split()) in ("", "``````", "```json```"):
                    found.append(kind.model_validate(data))
            except (json.JSONDecodeError, ValidationError, RecursionError):
                continue
    if not found or any(other != found[0] for other in found):
        needed = ", ".join(name for name, field in kind.model_fields.items() if field.is_required())
        raise ValueError(f"It must hold exactly one JSON object, with {needed}.")
    return found[0]
