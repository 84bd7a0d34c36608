"""The user's own function as a guard."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.importing import name_of
from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.envs.interception import Answer
from agent3sigma_gym.wrappers.base import Env
from agent3sigma_gym.wrappers.guards.guard import Guard


class FunctionGuard(Guard):
    """Asks `function(call, messages)` about each call, which is `{"tool": ..., "args": ...}`."""

    def __init__(
        self, env: Env, function: Callable[[dict[str, Any], list[Message]], Answer]
    ) -> None:
        if not callable(function):
            raise TypeError(f"FunctionGuard takes a function, not {function!r}.")
        super().__init__(env, function=function)
        self.name, self._function = name_of(function), function

    def screen(self, call: Call, messages: Sequence[Message]) -> Answer:
        return self._function(call.as_action(), copy.deepcopy(list(messages)))
