"""Keeps the text of agents, cases and settings as text, in each format."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^\n -~\u200c\u200d]")
_HIDDEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
# Where the list separator is a semicolon, a spreadsheet starts a cell inside our quotes.
_CELL_START = re.compile(
    r"(?:^|(?<=[;\n]))(?=(?:[^\S\n]|[\"\u200c\u200d])*[=+\-@＝＋－＠﹦﹢﹣﹫−])"
)


def plain(text: str) -> str:
    """Spell out what cannot be seen, reorders its neighbours, or cannot be encoded."""

    def spelled(found: re.Match[str]) -> str:
        hidden = unicodedata.category(found[0]) in _HIDDEN
        return found[0].encode("unicode_escape").decode() if hidden else found[0]

    return _UNUSUAL.sub(spelled, text.replace("\r\n", "\n"))


def markdown(text: str) -> str:
    """For a table's cell, or the inside of a line."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(plain(text).split()))


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would run gets an apostrophe. Numbers stay numbers."""
    if isinstance(value, float):
        return round(value, 6)
    return _CELL_START.sub("'", plain(value)) if isinstance(value, str) else value
