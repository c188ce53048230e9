"""Checks on the tables of catalogues, manifests and bundles. Each raises ValueError.

They are written by hand because every start reads these files, and pydantic is slow to import.
"""

import re
from collections.abc import Collection
from typing import Any, TypeVar

T = TypeVar("T")

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    dict: "a table",
    list: "a list",
}
_NAME = re.compile(r"[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9])?")


def get(table: object, key: str, kind: type[T], default: T | None = None) -> T:
    """`table[key]`, which must be of this kind, and present unless it has a default."""
    if not isinstance(table, dict):
        raise ValueError(f"expected a table that holds `{key}`")
    value = table.get(key, default)
    if value is None:
        raise ValueError(f"`{key}` is missing")
    if type(value) is not kind:
        raise ValueError(f"`{key}` must be {_KINDS[kind]}")
    return value


def get_hex(table: object, key: str, digits: int) -> str:
    value = get(table, key, str).lower()
    if not re.fullmatch(f"[0-9a-f]{{{digits}}}", value):
        raise ValueError(f"`{key}` must be {digits} hexadecimal digits")
    return value


def require_only(table: dict[str, Any], keys: Collection[str]) -> None:
    if unknown := [key for key in table if key not in keys]:
        raise ValueError(f"unknown key `{unknown[0]}` (known: {', '.join(keys)})")


def require_version(table: object, known: int) -> None:
    version = get(table, "version", int)
    if version != known:
        advice = "; upgrade airjudge" if version > known else ""
        raise ValueError(f"its format is version {version}, and we read version {known}{advice}")


def is_name(text: str) -> bool:
    """Whether `text` can name a judge: safe as a folder's name anywhere, and not like a file's."""
    return bool(_NAME.fullmatch(text)) and not text.endswith(".gguf")


def require_name(text: str) -> None:
    if not is_name(text):
        raise ValueError(
            f"{text!r} cannot name a judge: use up to 64 lower-case letters and digits, "
            "with '.', '-' or '_' between them, and no '.gguf' at the end"
        )
