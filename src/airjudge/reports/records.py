"""Records to JSON text: camelCase fields, nothing optional written, users' own keys untouched."""

import dataclasses
import json
import math
import re
from collections.abc import Mapping
from functools import cache
from types import NoneType
from typing import Any, get_args

from airjudge.reports.text import UNSAFE

_UNSAFE = re.compile(f"[{UNSAFE}]")
_OURS = ("airjudge.results", "airjudge.analysis.compare", "airjudge.analysis.intervals")
_MAX_DEPTH = 100


def camel(name: str) -> str:
    """The name that a field has in files."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def dumps(data: Any, indent: int | None = None) -> str:
    """JSON for `plain` data. Accents stay readable; what could steer a terminal is escaped."""
    separators = (",", ": " if indent else ":")
    text = json.dumps(data, ensure_ascii=False, indent=indent, separators=separators)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def plain(value: Any, _parents: tuple[int, ...] = ()) -> Any:
    """`value` in JSON's types. Metadata may hold anything, and must never cost a run its report."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if id(value) in _parents or len(_parents) > _MAX_DEPTH:
        return "…"
    parents = (*_parents, id(value))
    kind: type = type(value)
    if fields := _fields(kind):
        return {
            key: plain(getattr(value, name), parents)
            for name, key, absent in fields
            if absent is dataclasses.MISSING or getattr(value, name) != absent
        }
    if isinstance(value, Mapping):
        return {str(key): plain(item, parents) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item, parents) for item in value]
    return plain(_simpler(value), parents)


@cache
def _fields(kind: type) -> tuple[tuple[str, str, Any], ...]:
    """Each field's name, its key, and the value that is left out. Empty for others' types."""
    if kind.__module__ not in _OURS or not dataclasses.is_dataclass(kind):
        return ()
    return tuple(
        (f.name, camel(f.name), None if NoneType in get_args(f.type) else f.default)
        for f in dataclasses.fields(kind)
    )


def _simpler(value: Any) -> Any:
    if isinstance(value, type):
        return str(value)
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    # Dates, numpy's values and pydantic's models, without importing their libraries.
    for method in ("isoformat", "tolist", "model_dump"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return str(value)
