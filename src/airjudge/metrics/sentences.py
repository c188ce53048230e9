"""Prose and Markdown to sentences, each with its place in the text."""

import re
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Literal, NamedTuple

import sentencex

LONGEST = 600
"""Characters. A longer sentence is cut into pieces, so that any judge has room for it."""

_BLOCK = re.compile(
    r"""
      ^[ \t]*+(?P<fence>```|~~~)[^\n`]*\n(?P<code>(?s:.*?))(?:^[ \t]*(?P=fence)|\Z)
    | ^[ \t]*+(?P<table>[^\n|]*+\|.*+\n[ \t|:]*+-[ \t|:-]*\r?(?:\n[^\n|]*\|.*)+)
    | ^[ \t>]*(?:(?P<heading>\#{1,6})[ \t]+|(?P<marker>[-*+–—]|\d{1,3}[.)])[ \t]+|(?P<dot>[•◦▪·]))?
      (?P<line>.+(?:\n[ \t]*[a-z](?![.)]).*)*)  # a line that starts in lower case runs on
    """,
    re.MULTILINE | re.VERBOSE,
)
_BREAKS = (re.compile(r"[.!?\n。]\s"), re.compile(r"[;:,，]\s"), re.compile(r"\s"))
_LONGEST_BLOCK = 5000  # bounds sentencex, whose time grows faster than its input


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    role: Literal["prose", "item", "heading", "row", "code"]
    """`item` is the first sentence of a list item."""


def sentences(text: str) -> Iterator[Sentence]:
    """A table's row is one sentence, with its column names. So is a block of code."""
    for block in _BLOCK.finditer(text):
        if block["fence"]:
            for start, end in pieces(text, *block.span("code"), LONGEST):
                yield Sentence(text[start:end], start, end, "code")
        elif block["table"]:
            yield from _rows(block["table"], block.start("table"))
        else:
            opens_item = block["marker"] or block["dot"]
            for start, end in _spans(text, *block.span("line")):
                role: Literal["prose", "item"] = "item" if opens_item else "prose"
                yield Sentence(text[start:end], start, end, "heading" if block["heading"] else role)
                opens_item = None


def pieces(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Spans that cover `text[start:end]`, without outer white space, cut at the best breaks."""
    while start < end:
        cut = end
        if end - start > longest:
            cut = start + longest
            for pattern in _BREAKS:
                if breaks := list(pattern.finditer(text, start + longest // 2, cut)):
                    cut = breaks[-1].end()
                    break
        if piece := text[start:cut].lstrip():
            yield cut - len(piece), cut - len(piece) + len(piece.rstrip())
        start = cut


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for offset, stop in pieces(text, start, end, _LONGEST_BLOCK):
        for found in sentencex.get_sentence_boundaries("en", text[offset:stop]):
            yield from pieces(
                text, offset + found["start_index"], offset + found["end_index"], LONGEST
            )


def _rows(table: str, start: int) -> Iterator[Sentence]:
    header, rule, *rows = table.split("\n")
    names = [name[: LONGEST // 10] for name in _cells(header)]
    start += len(header) + len(rule) + 2
    for row in rows:
        cells = _cells(row)
        named = zip(chain(names, repeat("")), cells, strict=False)
        said = ", ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
        for left, right in pieces(said, 0, len(said), LONGEST):
            yield Sentence(said[left:right], start, start + len(row.rstrip()), "row")
        start += len(row) + 1


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]
