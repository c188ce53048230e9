"""JSON and JSON Lines. Either is often saved under the other's ending, and reads all the same."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from airjudge.datasets import limits
from airjudge.datasets.readers.shapes import rows_of
from airjudge.datasets.records import BadRow, Record, record_of
from airjudge.datasets.source import Source
from airjudge.errors import InputError

_OPENS_DOCUMENT = re.compile(r"\s*(?:\[|\{(?:[^\n]*[\[{])? *\n)")
_OPENS_LINES = re.compile(r"\s*\{[^\n]*\}[ \t]*+\n[\s\ufeff]*+\{")
_SPACE = re.compile(r"\s*")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """json would keep the last of two equal keys and say nothing."""
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:60]!r} is there twice")
    return entries


# Not strict, since a tab or a line break pasted into a string can mean only itself.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def read_json(source: Source, chosen: Mapping[str, str]) -> Iterator[Record]:
    with source.text() as file:
        text = file.read()
    return _lines(source) if _OPENS_LINES.match(text) else _document(source, text, chosen)


def read_jsonl(source: Source, chosen: Mapping[str, str]) -> Iterator[Record]:
    with source.text() as file:
        first, following = file.readline(limits.ROW_CHARACTERS), file.read(4096)
    is_document = _OPENS_DOCUMENT.match(first + following) or not following.strip()
    return read_json(source, chosen) if is_document else _lines(source)


def _lines(source: Source) -> Iterator[Record]:
    with source.text() as file:
        for number, line in enumerate(
            iter(lambda: file.readline(limits.ROW_CHARACTERS + 1), ""), 1
        ):
            place = f"line {number}"
            if len(line) > limits.ROW_CHARACTERS:
                yield BadRow(place, f"{limits.TOO_LONG}. The rest was not checked")
                return
            if line.isspace():
                continue
            try:
                # Files that were joined end to end repeat their byte-order mark.
                item = _DECODER.decode(line.removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield BadRow(place, _explain(error))
            else:
                yield record_of(place, item)


def _document(source: Source, text: str, chosen: Mapping[str, str]) -> Iterator[Record]:
    """One value, or several in a row as jq prints them."""
    items, position = [], 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{source.name}{line}: {_explain(error)}.") from None
        items += rows_of(value, chosen, source.name)
    for number, item in enumerate(items, 1):
        yield record_of(f"row {number}", item)


def _explain(error: ValueError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return limits.TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return f"is not valid JSON: {error}"
