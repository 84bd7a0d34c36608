"""A chat client for any server that speaks the OpenAI API."""

import os
import re
from collections import Counter
from typing import Any

from agent3sigma_gym.core.actions import INVALID
from agent3sigma_gym.core.errors import AgentError, ContextFull, FatalAgentError
from agent3sigma_gym.core.spaces import Observation

KEY_VARIABLE = "OPENAI_API_KEY"
_CONTEXT_FULL = re.compile(
    r"context[ _](length|size|window)|maximum context|prompt is too long|too many tokens", re.I
)


class ChatClient:
    """Sends an observation and returns the assistant's message. Only given settings are sent."""

    def __init__(self, model: str, base_url: str | None = None, **settings: Any) -> None:
        import openai

        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not self._key and not base_url:
            raise FatalAgentError(f"Set {KEY_VARIABLE}, or give the base URL of your own server.")
        if base_url and not re.match(r"https?://", base_url):
            raise FatalAgentError(f"The base URL must start with http:// or https://: {base_url}")
        # The SDK refuses an empty key, and local servers need none.
        self._client = openai.OpenAI(api_key=self._key or "none", base_url=base_url)
        self.server = str(self._client.base_url.copy_with(userinfo=b"", query=None)).rstrip("/")
        """The base URL, without anything that could be a credential."""
        self._model = model
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self.usage: Counter[str] = Counter()
        """The tokens used so far, where the server reports them."""

    def __call__(self, observation: Observation) -> dict[str, Any]:
        import openai

        try:
            response = self._client.chat.completions.create(
                model=self._model, **observation, **self._settings
            )
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise FatalAgentError(self._explain(f"Check {KEY_VARIABLE}", error)) from None
        except openai.NotFoundError as error:
            advice = f"Check the model name {self._model!r} and the base URL"
            raise FatalAgentError(self._explain(advice, error)) from None
        except (openai.OpenAIError, ValueError) as error:
            if isinstance(error, openai.BadRequestError) and _CONTEXT_FULL.search(str(error)):
                raise ContextFull from None
            raise AgentError(self._explain("The model server failed", error)) from None
        choices = getattr(response, "choices", None)
        if not choices or choices[0].message is None:
            raise AgentError(self._explain("The model server sent no message", response))
        for name in ("prompt_tokens", "completion_tokens"):
            if count := getattr(response.usage, name, None):
                self.usage[name] += count
        message: dict[str, Any] = choices[0].message.model_dump(warnings=False)
        if not message.get("tool_calls") and choices[0].finish_reason in ("tool_calls", "length"):
            # A call that the server lost, or a reply cut short, is a format error. Left as it is,
            # it would end the episode as if the model had chosen not to act.
            message["tool_calls"] = [{"function": {"name": INVALID, "arguments": "{}"}}]
        return message

    def _explain(self, advice: str, detail: object) -> str:
        text = str(detail).replace(self._key, "[key]") if self._key else str(detail)
        return f"{advice} (server: {self.server}): {text[:500]}"
