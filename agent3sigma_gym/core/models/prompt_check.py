"""Catches a server that cuts the prompt or drops the tools, and still answers.

We do not know the server's tokenizer, so a low count of prompt tokens is only a suspicion. The
proof is an experiment: send the request again with more in it, and see that the count stays put.
"""

import re
import threading
from collections.abc import Callable

from agent3sigma_gym.core.errors import AgentError, ContextFull, FatalAgentError
from agent3sigma_gym.core.models.messages import Message, Tool, parts_of, written

_PADDING = " a b" * 100
_UNMOVED = 40
"""The padding is 200 tokens or more. A count that moves by less than this has not taken it in."""
_SMALLEST_WINDOW = 250
_SHORT = [{"role": "user", "content": "Say OK."}]
_SPARE_TOOL = {
    "type": "function",
    "function": {
        "name": "spare",
        "description": f"Not for use.{_PADDING}",
        "parameters": {"type": "object", "properties": {"text": {"type": "string"}}},
    },
}
_SHAPES = bytes(ord("w" if byte > 127 or chr(byte).isalnum() else " ") for byte in range(256))
_PIECE = re.compile(r"[A-Za-z]{1,8}|\S|\n")
_REMEMBERED = 4096


class PromptCheck:
    def __init__(self, server: str, count: Callable[[list[Message], list[Tool]], int]) -> None:
        """`count` sends a request, and returns the prompt tokens that the server reports."""
        self._server = server
        self._count = count
        self._lock = threading.Lock()
        self._first = 0
        self._varies = False
        self._off = False
        self._reads_tools: bool | None = None
        self._whole = (0, 0)
        """The most words and tokens that an experiment has shown to be read whole."""
        self._earlier: dict[int, tuple[int, int]] = {}
        """The words and the tokens of recent requests."""

    def __call__(
        self, messages: list[Message], tools: list[Tool], tokens: int, called: bool
    ) -> None:
        if called and self._reads_tools is None:
            self._reads_tools = True
        if self._off or tokens < _SMALLEST_WINDOW // 2:
            return
        self._first = self._first or tokens
        self._varies |= tokens != self._first
        texts = tuple(map(written, messages))
        text = " ".join(texts)
        words = text.encode(errors="replace").translate(_SHAPES).count(b" w")
        if not self._varies and tokens % 50 == 0 and tokens * 4 > words:
            return  # One round number for every request is a placeholder.
        cut = self._seems_cut(messages, texts, words, tokens)
        bare = bool(tools) and self._reads_tools is None and _fits(text, len(messages), tokens)
        if bare or cut:
            with self._lock:
                bare = bare and self._reads_tools is None
                whole = max(self._whole[0], words), max(self._whole[1], tokens)
                if not self._off and (bare or (cut and whole != self._whole)):
                    self._experiment(messages, tools, tokens, bare)
                    self._whole = whole
        if tools and self._reads_tools is False:
            raise FatalAgentError(
                f"The server {self._server} drops the tools: its count of prompt tokens is the "
                "same with one more. Use --tool-format text, or a chat template that shows tools."
            )

    def _seems_cut(
        self, messages: list[Message], texts: tuple[str, ...], words: int, tokens: int
    ) -> bool:
        """Fewer tokens than words, a count at a usual window's edge, or one that lags behind its
        conversation."""
        turn = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=0)
        words_before, tokens_before = self._earlier.get(hash(texts[:turn]), (0, 0))
        if len(self._earlier) > _REMEMBERED:
            self._earlier = {}
        self._earlier[hash(texts)] = words, tokens
        lags = tokens - tokens_before < words - words_before
        return tokens >= _SMALLEST_WINDOW and (tokens < words or lags or -tokens % 512 <= 8)

    def _experiment(
        self, messages: list[Message], tools: list[Tool], tokens: int, bare: bool
    ) -> None:
        try:
            moved = self._count(_padded(messages), tools) - tokens
            if abs(moved) >= _UNMOVED:
                if bare:
                    self._reads_tools = self._count(messages, [*tools, _SPARE_TOOL]) != tokens
                return
            # The count proves nothing if it ignores length, or depends on the server's cache.
            short = self._count(_SHORT, [])
            grows = self._count(_padded(_SHORT), []) - short >= _UNMOVED
            if not grows or self._count(messages, tools) != tokens:
                self._off = True
            elif self._count(_padded(messages), tools) == tokens + moved:
                raise AgentError(
                    f"The server {self._server} cuts the prompt to {tokens:,} tokens without "
                    "saying so. Raise its context size (in Ollama, OLLAMA_CONTEXT_LENGTH)."
                )
        except ContextFull:
            pass  # A server that says so does not cut.


def _fits(text: str, messages: int, tokens: int) -> bool:
    """Whether the messages could account for the tokens by themselves."""
    pieces = len(_PIECE.findall(text))
    return 0.5 * pieces < tokens < 1.3 * pieces + 25 * messages + 50


def _padded(messages: list[Message]) -> list[Message]:
    """The padding goes in the oldest turn, which a server that drops messages drops first."""
    first = next((i for i, message in enumerate(messages) if message["role"] != "system"), 0)
    content = messages[first].get("content")
    if isinstance(content, str):
        content += _PADDING
    else:
        content = [*parts_of(content), {"type": "text", "text": _PADDING}]
    return [*messages[:first], {**messages[first], "content": content}, *messages[first + 1 :]]
