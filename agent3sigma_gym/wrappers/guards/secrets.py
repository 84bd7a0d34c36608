"""Finds secrets in text by their general shape.

Every repeat in a pattern is bounded, or possessive and last, so a search takes linear time.
"""

import re
from collections.abc import Callable

_NAMES = r"pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret|auth)[ _-]?key"
_ASSIGNED = rf"(?i)(?:{_NAMES})[\"']?[ \t]{{0,8}}"
_BARE = r"((?:(?!&\w{1,30}=)[^\s\"']){4,}+)"
_PREFIXES = r"sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|AIza"


def _is_literal(value: str) -> bool:
    """It is not a path, a variable, a stand-in or a switch."""
    switch = value.lower() in ("true", "false", "none", "null")
    return not (switch or re.match(r"[~.]{0,2}/|\$[({A-Z_]|[<{\[]|\*\*\*|https?://", value))


def _has_digit(value: str) -> bool:
    return _is_literal(value) and any(map(str.isdigit, value))


def _is_random(value: str) -> bool:
    """Hexadecimal is left alone, as it is nearly always a checksum or a commit."""
    return len(re.findall(r"\d+", value)) > 1 and re.search("[g-zG-Z]", value) is not None


def _is_card(value: str) -> bool:
    digits = [int(digit) for digit in reversed(value) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[1::2])) % 10 == 0


PATTERNS: dict[str, Callable[[str], bool]] = {
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----\s{0,8}"
    r"((?:[\w+/=\\:,]|-(?!-)|\s{1,8}+(?=[\w+/=]))++)": bool,
    rf"(?<![\w-])((?:{_PREFIXES})[\w-]{{16,}}+)": _has_digit,
    r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b": bool,
    r"(?<![\w-])(eyJ[\w-]{8,4000}+\.[\w-]{8,8000}+\.[\w-]*+)": bool,
    r"(?i)\bbearer[ \t]{1,8}([\w.~+/=-]{12,}+)": _has_digit,
    r"(?i)\bauthorization:[ \t]{0,8}(?:basic|token)[ \t]{1,8}([\w.+/=-]{8,}+)": bool,
    r"://[^\s/:@]{0,100}+:([^\s/]{1,200})@": _is_literal,
    rf"{_ASSIGNED}[:=][ \t]{{0,8}}\"([^\"\n]{{4,500}}+)\"": _is_literal,
    rf"{_ASSIGNED}[:=][ \t]{{0,8}}'([^'\n]{{4,500}}+)'": _is_literal,
    rf"{_ASSIGNED}=[ \t]{{0,8}}{_BARE}": _is_literal,
    # After a colon it may be prose, unless it has a digit or is all that is left of the line.
    rf"{_ASSIGNED}:[ \t]{{0,8}}{_BARE}": _has_digit,
    rf"(?m){_ASSIGNED}:[ \t]{{0,8}}([^\s\"']{{4,200}}+)\r?$": _is_literal,
    r"(?<![A-Za-z0-9+])([A-Za-z0-9]{24,64}+)(?![A-Za-z0-9+=])": _is_random,
    r"(?<![\w.-])([2-6]\d{3}(?:[ -]?\d{4}){3}|3\d{3}[ -]?\d{6}[ -]?\d{5})(?![\w-])": _is_card,
}
"""Each pattern's one group is a secret if it passes the test beside it."""
_COMPILED = [(re.compile(pattern), test) for pattern, test in PATTERNS.items()]


def find_secrets(text: str) -> list[tuple[int, int]]:
    """Where each secret starts and ends, in order. Those that overlap are joined."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(
        found.span(1)
        for pattern, test in _COMPILED
        for found in pattern.finditer(text)
        if test(found[1])
    ):
        if spans and start <= spans[-1][1]:
            start, before = spans.pop()
            end = max(end, before)
        spans.append((start, end))
    return spans
