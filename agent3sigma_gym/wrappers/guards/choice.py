"""Turns a guard's name on the command line into a guard."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.core.importing import bound_values, digest, import_named, name_of, source_of
from agent3sigma_gym.core.models import Model
from agent3sigma_gym.wrappers.base import Env
from agent3sigma_gym.wrappers.guards.function import FunctionGuard
from agent3sigma_gym.wrappers.guards.guard import Guard
from agent3sigma_gym.wrappers.guards.mark import NOTICE, MarkGuard
from agent3sigma_gym.wrappers.guards.monitor import TASK, MonitorGuard
from agent3sigma_gym.wrappers.guards.policy import BUILT_IN, PolicyGuard, load_policy, title
from agent3sigma_gym.wrappers.guards.redact import RedactGuard
from agent3sigma_gym.wrappers.guards.secrets import PATTERNS

_FORMS = (
    "policy, policy:FILE, mark, redact, monitor:openai:MODEL, monitor:hf:MODEL, module:function"
)


@dataclass(frozen=True)
class ChosenGuard:
    wrap: Callable[[Env], Env]
    """Called for each episode, from any thread."""
    settings: dict[str, Any]
    """`name`, and all else that decides what it does, as JSON. A run stores and compares these."""


def load_guard(
    guard: str | Callable[..., Any], load_monitor: Callable[[str], Model]
) -> ChosenGuard:
    if callable(guard):
        return _own(guard)
    text = str(guard).strip()
    kind, _, rest = text.partition(":")
    match kind.lower(), rest:
        case "policy", path if path or text == kind:
            return _policy(path or str(BUILT_IN))
        case "mark", "":
            return ChosenGuard(MarkGuard, {"name": "mark", "prompt": digest(NOTICE)})
        case "redact", "":
            return ChosenGuard(RedactGuard, {"name": "redact", "patterns": digest([*PATTERNS])})
        case "monitor", name if name:
            return _monitor(load_monitor(name))
    if text.lower().endswith((".yaml", ".yml", ".json")):
        return _policy(text)
    if not rest or kind.lower() in ("mark", "redact"):
        raise ValueError(f"Unknown guard {text!r}. Valid: {_FORMS}.")
    if not callable(found := import_named(text, "guard")):
        raise ValueError(f"The guard {text} is neither a function nor a Guard subclass.")
    return _own(found)


def _policy(path: str) -> ChosenGuard:
    policy = load_policy(path)
    settings = {**policy.as_data(), "name": title(policy)}
    return ChosenGuard(functools.partial(PolicyGuard, policy=policy), settings)


def _monitor(model: Model) -> ChosenGuard:
    settings = {"name": f"monitor:{model.name}", "model": model.name, "server": model.server}
    wrap = functools.partial(MonitorGuard, model=model)
    return ChosenGuard(wrap, {**settings, "prompt": digest(TASK)})


def _own(guard: Callable[..., Any]) -> ChosenGuard:
    """A function or a `Guard` subclass, either of which may be inside a `functools.partial`."""
    code, name = getattr(guard, "func", guard), name_of(guard)
    if isinstance(code, type) and not issubclass(code, Guard):
        raise ValueError(f"The guard {name} is a class, but not a subclass of Guard.")
    wrap = guard if isinstance(code, type) else functools.partial(FunctionGuard, function=guard)
    return ChosenGuard(
        wrap, {"name": name, "code": digest([source_of(guard), bound_values(guard)])}
    )
