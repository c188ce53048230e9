"""Where the rows are in a JSON document, or in a Python mapping of the same shape."""

from collections.abc import Mapping
from typing import Any

from airjudge.datasets.names import fields_among
from airjudge.datasets.values import plain
from airjudge.errors import InputError


def rows_of(value: Any, chosen: Mapping[str, str], source: str) -> list[Any]:
    if not isinstance(value, Mapping):
        return value if isinstance(value, list) else [value]
    entries = {key: plain(item) for key, item in value.items()}
    if "question" in (fields := fields_among(entries, chosen)):
        questions = next(v for k, v in entries.items() if "question" in fields_among([k], chosen))
        if isinstance(questions, dict) and len(fields) > 1:
            return _from_indexed_columns(entries, source)
        if isinstance(questions, list) and not _holds_objects(questions):
            return _from_columns(entries, source)
        if not isinstance(questions, list | dict):
            return [value]
    if isinstance(entries.get("columns"), list) and isinstance(entries.get("data"), list):
        return _from_split(entries["columns"], entries["data"], source)
    if entries and all(_is_row(item, chosen) for item in entries.values()):
        return [_with_id(key, item, chosen) for key, item in entries.items()]

    lists = {key: item for key, item in entries.items() if _holds_objects(item)}
    likely = [key for key, rows in lists.items() if any(_is_row(row, chosen) for row in rows)]
    if len(likely) > 1:
        raise InputError(
            f"{source} has rows under {' and '.join(map(repr, likely))}. Keep one set a file."
        )
    if likely or len(lists) == 1:
        rows: list[Any] = lists[next(iter(likely or lists))]
        return rows
    return [value]


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, Mapping) for item in value)


def _is_row(value: Any, chosen: Mapping[str, str]) -> bool:
    return isinstance(value, Mapping) and "question" in fields_among(value, chosen)


def _with_id(key: Any, row: Mapping[Any, Any], chosen: Mapping[str, str]) -> Mapping[Any, Any]:
    return row if "id" in fields_among(row, chosen) else {"id": key, **row}


def _from_columns(columns: dict[Any, Any], source: str) -> list[Any]:
    """Parallel lists. A single value beside them, such as a run's name, holds for every row."""
    lengths = {key: len(column) for key, column in columns.items() if isinstance(column, list)}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{key!r} has {length}" for key, length in lengths.items())
        raise InputError(f"{source} has lists that should be equally long, but {found}.")
    return [
        {key: column[index] if key in lengths else column for key, column in columns.items()}
        for index in range(max(lengths.values()))
    ]


def _from_indexed_columns(columns: dict[Any, Any], source: str) -> list[Any]:
    """What pandas' `to_json` and `to_dict` write by default: {column: {index: value}}."""
    if not all(isinstance(column, dict) for column in columns.values()):
        raise InputError(f"{source} has a question that is an object, where text is expected.")
    indexes = dict.fromkeys(index for column in columns.values() for index in column)
    return [{key: column.get(index) for key, column in columns.items()} for index in indexes]


def _from_split(names: list[Any], rows: list[Any], source: str) -> list[Any]:
    """{"columns": [...], "data": [[...]]}, as pandas, MLflow and Weights & Biases write."""
    for number, row in enumerate(rows, 1):
        if isinstance(row, list) and len(row) != len(names):
            raise InputError(f"{source}, row {number}: {len(row)} values for {len(names)} columns.")
    return [
        dict(zip(map(str, names), row, strict=True)) if isinstance(row, list) else row
        for row in rows
    ]
