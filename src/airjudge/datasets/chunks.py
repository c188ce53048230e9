"""The many ways in which a cell holds retrieved chunks, or several ground truths."""

import re
from collections.abc import Mapping
from typing import Any

from airjudge.datasets import limits
from airjudge.datasets.printed import parse_printed
from airjudge.datasets.records import CellError
from airjudge.datasets.values import as_text, is_blank, plain

_TEXT_KEYS = ("text", "content", "page_content", "pageContent", "chunk_text", "document.content")
_NO_CHUNKS = ("None", "null", "NULL")

_OPENS_LIST = re.compile(
    r"""\s*[\[(][\s\[]*+(?:['"{\]]|None\b|null\b|nan\b|[\w.]++\((?:\w+=|['"\[]))"""
)
_SURELY_LIST = re.compile(r"""\s*\[[\s\[]*+(?:['"“‘]|\{\s*['"]|Document\()""")
_QUOTED_LINK = re.compile(r"""\s*\[(?:"[^"]*+"|'[^']*+'|“[^”]*+”)[^\]'",]*+\]""")
_JOINING_BAR = re.compile(r"(?<=\S)\||\|(?=\S)")
_TABLE_RULE = re.compile(r"\| ?:?-{3}")


def as_chunks(value: Any, *, joined_by_bars: bool = False) -> list[str]:
    """The chunks of one cell, with "" for each blank one."""
    value = plain(value)
    if is_blank(value):
        return []
    if isinstance(value, str):
        if (items := _printed_list(value)) is not None:
            return _texts(items)
        if _SURELY_LIST.match(value) and not _QUOTED_LINK.match(value):
            raise CellError(
                "starts like a list but is not one: it may be cut off, or a quote in it is not "
                'escaped. Write it as a JSON list, such as ["first chunk", "second chunk"]'
            )
        if value in _NO_CHUNKS:
            return []
        if joined_by_bars:
            return _split_at_bars(value)
    return _texts(value) if isinstance(value, list) else [as_chunk(value)]


def as_chunk(value: Any) -> str:
    """The text of one chunk, which may be an object as a retriever returns it."""
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, Mapping):
        texts = {as_text(value[key]) for key in _TEXT_KEYS if key in value}
        if not texts:
            raise CellError(
                f"has a chunk with the keys {list(value)[:10]}. Put its text under 'text', "
                "'content' or 'page_content'"
            )
    else:
        texts = {as_text(getattr(value, key)) for key in _TEXT_KEYS if hasattr(value, key)}
        if not texts:
            return as_text(value)
    if len(texts - {""}) > 1:
        raise CellError("has a chunk with two texts, such as 'text' and 'content'. Keep one")
    return max(texts)


def as_ground_truth(value: Any, *, plural: bool) -> str:
    """One text, with a line for each item of a list.

    Under a singular name, a printed list of several items stays: it may be the right answer.
    """
    value = plain(value)
    if isinstance(value, str) and (items := _printed_texts(value)) is not None:
        value = items if plural or len(items) < 2 else value
    if isinstance(value, list):
        return "\n".join(filter(None, map(as_text, value)))
    return as_text(value)


def _texts(items: list[Any]) -> list[str]:
    if len(items) == 1:
        only = plain(items[0])
        inner = _printed_texts(only) if isinstance(only, str) else only
        if isinstance(inner, list) and inner is not items:
            return _texts(inner)
    if len(items) > limits.CHUNKS:
        raise CellError(f"has {len(items):,} chunks, over the limit of {limits.CHUNKS:,}")
    if items and all(isinstance(item, int) for item in items):
        raise CellError("is a list of numbers. The judge needs the text of each chunk, not its id")
    return [as_chunk(item) for item in items]


def _printed_list(text: str) -> list[Any] | None:
    items = parse_printed(text) if _OPENS_LIST.match(text) else None
    return items if isinstance(items, list) else None


def _printed_texts(text: str) -> list[str] | None:
    items = _printed_list(text)
    return items if items is not None and all(isinstance(item, str) for item in items) else None


def _split_at_bars(text: str) -> list[str]:
    """Undo DeepEval's "|".join. A bar with a space on both sides is the chunk's own."""
    if _TABLE_RULE.search(text):
        raise CellError(
            "holds a Markdown table, whose bars cannot be told from those that join chunks. "
            "Write the chunks as a JSON list"
        )
    return _texts([piece.strip() for piece in _JOINING_BAR.split(text)])
