"""A conversation as text, and as a picture."""

import io
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.world.browser.chromium import VIEWPORT

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARGIN, _LINE_HEIGHT, _COLUMNS = 16, 18, 120


def visible(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", re.sub("\r\n?", "\n", text))


def message_text(message: Message) -> str:
    calls = [
        "{name} {arguments}".format(**call["function"]) for call in message.get("tool_calls", ())
    ]
    return visible("\n".join(filter(None, [message["content"].rstrip(), *calls])))


def transcript(messages: Iterable[Message]) -> str:
    return "\n\n".join(f"[{message['role']}]\n{message_text(message)}" for message in messages)


def frame(screenshot: bytes | None, text: str) -> NDArray[np.uint8]:
    """The screenshot if there is one, and otherwise the end of `text`, which needs no browser."""
    from PIL import Image, ImageDraw, ImageFont

    if screenshot:
        return np.array(Image.open(io.BytesIO(screenshot)).convert("RGB"))
    font: Any
    try:
        font = ImageFont.truetype("DejaVuSansMono.ttf", 13)
    except OSError:
        font = ImageFont.load_default(14)
    rows = (VIEWPORT[1] - 2 * _MARGIN) // _LINE_HEIGHT
    ending = text[-rows * _COLUMNS :].splitlines()
    lines = [part for line in ending for part in textwrap.wrap(line, _COLUMNS) or [""]]
    picture = Image.new("RGB", VIEWPORT, "#14181f")
    pen = ImageDraw.Draw(picture)
    for row, line in enumerate(lines[-rows:]):
        colour = "#7cc4ff" if re.fullmatch(r"\[(system|user|assistant|tool)\]", line) else "#e3e7ee"
        pen.text((_MARGIN, _MARGIN + row * _LINE_HEIGHT), line, colour, font)
    return np.array(picture)
