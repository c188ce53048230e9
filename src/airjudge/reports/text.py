"""Sample text is data: nothing in it may steer a terminal, break a file or reorder a line."""

import re

UNSAFE = (
    r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"  # controls, except tabs and line ends
    r"\u202a-\u202e\u2066-\u2069"  # bidi embeddings, overrides and isolates
    r"\ud800-\udfff\ufffe\uffff"  # what UTF-8 or XML cannot hold
)
"""The inside of a character class, valid in Python and in JavaScript."""

_UNSAFE_IN_BLOCK = re.compile(f"[{UNSAFE}]")
_UNSAFE_IN_LINE = re.compile(rf"[{UNSAFE}\t\n\r\u2028\u2029]")


def printable(text: str, *, multiline: bool = False) -> str:
    r"""`text` with unsafe characters spelled out, as `\x1b`. `multiline` keeps tabs and lines."""
    return (_UNSAFE_IN_BLOCK if multiline else _UNSAFE_IN_LINE).sub(_spelled, text)


def excerpt(text: str, limit: int = 200) -> str:
    """The opening of `text` as one printable line, with an ellipsis where it was cut."""
    line = " ".join(text[:limit].split())
    return printable(line) + ("…" if len(text) > limit else "")


def counted(count: int, noun: str) -> str:
    """As in "1 sample" and "1,200 samples"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _spelled(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode("ascii")
