"""The conversation as one string, for a policy that reads and writes plain text."""

import re
from collections.abc import Mapping
from typing import Any

from agent3sigma_gym.core.limits import MIB
from agent3sigma_gym.core.models.messages import Message, text_of
from agent3sigma_gym.core.models.replies import Reply, as_action, tidy
from agent3sigma_gym.core.models.text_tools import rewrite
from agent3sigma_gym.core.spaces import AnyText, Observation, conversation_bytes
from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper

_ROLE_TAG = re.compile(r"<(?=[\s/]{0,20}(?:system|user|assistant)\s{0,20}>)", re.I)
_CLOSING = re.compile(r"\s{0,20}</assistant>\s{0,20}\Z")


class TextObservation(SafetyWrapper):
    """Turns stand in `<system>`, `<user>` and `<assistant>` tags, which no content can imitate.

    Tools are listed, called and answered as with `--tool-format text`. Without `history`, a step
    shows only what has come since the agent's action.
    """

    def __init__(self, env: Env, history: bool = True) -> None:
        super().__init__(env, history=history)
        self.observation_space: Any = AnyText(2 * conversation_bytes(self.base.limits) + MIB)
        self._history = history

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observation, info = super().reset(seed=seed, options=options)
        return _as_text(observation, whole=True), info

    def step(self, action: Any) -> Step:
        message = _as_message(action)
        if message and len(text := message["content"]) <= self.base.limits.action_bytes:
            reply = Reply({**message, "content": _CLOSING.sub("", text)}, finish="stop")
            action = as_action(reply, read_calls=True)
        return super().step(action)

    def amend(self, step: Step) -> Any:
        return _as_text(step[0], whole=self._history), *step[1:]


def _as_message(action: Any) -> Message | None:
    """The action as an assistant's message, if it is one or is text. Its text may hold calls."""
    if isinstance(action, str):
        return {"role": "assistant", "content": action}
    if callable(dump := getattr(action, "model_dump", None)):
        action = dump(warnings=False)
    own = isinstance(action, Mapping) and action.get("role", "assistant") == "assistant"
    return tidy(action) if own and "content" in action and "tool" not in action else None


def _as_text(observation: Observation, whole: bool) -> str:
    turns = rewrite(observation["messages"], observation["tools"])
    own = [place for place, turn in enumerate(turns) if turn["role"] == "assistant"]
    text = "".join(
        f"<{turn['role']}>\n{_ROLE_TAG.sub('&lt;', text_of(turn['content']))}\n</{turn['role']}>\n"
        for turn in (turns if whole or not own else turns[own[-1] + 1 :])
    )
    return text if turns[-1]["role"] == "assistant" else f"{text}<assistant>\n"
