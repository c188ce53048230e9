"""One value, from any reader or from Python, as text, as a label or as JSON-safe data."""

import math
import unicodedata
from collections.abc import Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from airjudge.datasets import limits
from airjudge.datasets.records import BrokenCell, CellError

_UNLABELLED = ("", "-", "n/a", "na", "nan", "none", "null")
_VERDICTS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def plain(value: Any) -> Any:
    """The built-in value behind one of numpy's or pandas', with None for every kind of NaN."""
    kind = type(value)
    if kind is str or kind is list or kind is dict or kind is int or value is None:
        return value
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    # By name, so that neither library has to be imported.
    if kind.__name__ in ("NAType", "NaTType"):
        return None
    if kind.__name__ in ("datetime64", "timedelta64"):
        return None if str(value) == "NaT" else str(value)
    if kind.__name__ == "longdouble":
        return plain(float(value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return list(value) if isinstance(value, tuple) else value


def is_blank(value: Any) -> bool:
    """Whether a `plain` value means absent."""
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def well_formed(text: str) -> str:
    """Replace half an emoji, as a cut in JavaScript leaves it: it could not be written out."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def as_text(value: Any) -> str:
    """The value as a person would type it, and "" if it is absent."""
    value = plain(value)
    if isinstance(value, str):
        # macOS can store an accent apart from its letter; the word must match all the same.
        return "" if value.isspace() else unicodedata.normalize("NFC", well_formed(value))
    match value:
        case None | []:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case int() | float() | Decimal() | UUID() | timedelta():
            return str(value)
        case date() | time():
            return value.isoformat()
        case bytes():
            try:
                return as_text(value.decode())
            except UnicodeDecodeError:
                raise CellError("holds bytes that are not UTF-8") from None
        case BrokenCell():
            raise CellError(value.problem)
        case [only] if not isinstance(only, list | tuple):
            return as_text(only)
        case list():
            raise CellError("is a list, where one text is expected")
        case Mapping():
            raise CellError("is an object, where text is expected")
    raise CellError(f"is of type {type(value).__name__}, where text is expected")


def as_label(value: Any) -> float | None:
    """A person's score in 0..1, or None if they gave none."""
    typed = as_text(value).strip()
    text = typed.casefold()
    if text in _UNLABELLED:
        return None
    if text in _VERDICTS:
        return _VERDICTS[text]
    try:
        # Under 1 there are no thousands, so a comma can only be a decimal mark.
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if text.endswith("%"):
        number /= 100
    if not 0 <= number <= 1:
        raise CellError(f"holds {typed[:40]!r}, but a label is a number from 0 to 1, yes or no")
    return number


def json_safe(value: Any, depth: int = 0) -> Any:
    """A copy that strict JSON can hold. What JSON has no type for becomes text."""
    value = plain(value)
    if isinstance(value, str):
        return well_formed(value)
    if value is None or isinstance(value, int):
        return value
    if depth > limits.NESTING:
        raise CellError(limits.TOO_DEEP)
    match value:
        case float():
            return value if math.isfinite(value) else None
        case list():
            return [json_safe(item, depth + 1) for item in value]
        case dict() | Mapping():
            return {well_formed(str(k)): json_safe(v, depth + 1) for k, v in value.items()}
        case Set():
            return json_safe(sorted(value, key=str), depth)
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
    return well_formed(str(value))
