"""Turns messages into a policy's tokens, and its tokens into actions."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from agent3sigma_gym.core.models import text_tools
from agent3sigma_gym.core.models.local import LocalModel
from agent3sigma_gym.core.models.messages import Message, Tool, count_images
from agent3sigma_gym.core.models.replies import as_action, restore_thinking

_MARK = "the end of the turn"


class Chat(LocalModel):
    """Writes and reads as `hf:MODEL` does, so a model is evaluated in the form it was trained in.

    The trainer does the generating.
    """

    def __init__(self, tokenizer: Any, ends: Sequence[int], options: Mapping[str, Any]) -> None:
        super().__init__("the policy", "agent", "native", {"chat_template_kwargs": dict(options)})
        if not tokenizer.chat_template:
            raise ValueError("The model has no chat template. Choose an instruction-tuned model.")
        self._tokenizer, self._end_ids = tokenizer, list(ends)
        self._try_template()
        self.tool_format = "native" if self._shows_tools else "text"

    def opening(self, messages: list[Message], tools: list[Tool]) -> list[int]:
        """The prompt for a conversation's first action."""
        return self._encode(self._written(messages, tools))

    def sequel(self, own: Message, later: list[Message]) -> list[int]:
        """What follows the token that ended the message `own`, up to the next action.

        Sampled tokens are never written again, as a template may rewrite earlier turns, and the
        loss must see what the policy saw. So this is cut from a short stand-in conversation.
        """
        stand_in: Message = {"role": "assistant", "content": _MARK}
        if calls := own.get("tool_calls"):
            marked = {"arguments": json.dumps({"text": _MARK})}
            calls = [call | {"function": call["function"] | marked} for call in calls]
            stand_in |= {"content": "", "tool_calls": calls}
        text = self._written([{"role": "user", "content": "Hello."}, stand_in, *later], [])
        ids = self._encode(text.partition(_MARK)[2])
        for place, token in enumerate(ids):
            if token in self._end_ids:
                return ids[place + 1 :]
        raise ValueError(
            "The chat template does not end the assistant's turn with a token at which the model "
            f"stops ({self._tokenizer.decode(self._end_ids)}), so it can be trained only at L1."
        )

    def action(self, context: list[int], sampled: list[int]) -> Message:
        reply = self._decode(sampled, self._tokenizer.decode(context[-16:]))
        return as_action(reply, read_calls=True)

    def ended(self, sampled: list[int]) -> bool:
        return sampled[-1] in self._end_ids

    def _ends(self) -> list[int]:
        return self._end_ids

    def _written(self, messages: list[Message], tools: list[Tool]) -> str:
        if count_images(messages):
            raise ValueError("The trainer takes text only. Leave out the Screenshots wrapper.")
        messages = [restore_thinking(message) for message in messages]
        if self.tool_format == "text":
            return self._render(text_tools.rewrite(messages, tools), [])
        return self._render(messages, tools)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
