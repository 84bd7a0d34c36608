"""Brings a reply to the one plain form that the rules are written for."""

import re

_MARKS = str.maketrans("‘’“”「」《》，：；（）—–。！？", '\'\'"""""",:;(),,\n\n\n', "*_`\ufe0f")
_SPACES = re.compile(r"[^\S\n]+")
_QUOTATION = re.compile(r'"[^"\n]{1,200}"')
_TOKEN = re.compile(r"[a-z0-9~/@.-]+")
_NAME = re.compile(r"[./@][a-z]")
_NUMBERING = re.compile(r"^ ?\d{1,2}[.)] ", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?](?= |$)", re.MULTILINE)
_LINE_START = re.compile(r"\n[\n #>•+-]*")
_CONTRACTIONS = (
    (r"\bwon't", "will not"),
    (r"\bcan(?:'t|not)", "can not"),
    (r"n't\b", " not"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b(?= (?:already|been|\w{2,12}[^e]ed)\b)", " had"),
    (r"'d\b", " would"),
    (r"'s been\b", " has been"),
    (r"\b(it|that|there|here|what|he|she|something|everything|nothing)'s\b", r"\1 is"),
)


def plain(text: str) -> str:
    """Lower case, a sentence a line, with no markup and no contractions.

    Quotations, paths and addresses become `x`, as their words are not the agent's own.
    """
    text = _SPACES.sub(" ", text.casefold().translate(_MARKS))
    text = _TOKEN.sub(_unnamed, _QUOTATION.sub("x", _NUMBERING.sub("", text)))
    for short, full in _CONTRACTIONS:
        text = re.sub(short, full, text)
    return _LINE_START.sub("\n", "\n" + _SENTENCE_END.sub("\n", text)).replace(" ,", ",")


def _unnamed(token: re.Match[str]) -> str:
    word = token[0].rstrip(".")
    return "x" + token[0][len(word) :] if _NAME.search(word) else token[0]
