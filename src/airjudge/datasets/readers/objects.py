"""Rows that are already in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from airjudge.datasets.readers.shapes import rows_of
from airjudge.datasets.records import Record, Row, record_of
from airjudge.errors import InputError
from airjudge.samples import MetricInput, Sample

_SAMPLE_FIELDS = tuple(field.name for field in fields(Sample))


def read_objects(data: Any, name: str) -> Iterator[Record]:
    if hasattr(data, "itertuples"):
        yield from _data_frame(data)
        return
    if isinstance(data, Mapping):
        data = rows_of(data, {}, name)
    if not isinstance(data, Iterable):
        raise InputError(
            f"{name} is of type {type(data).__name__}. Pass a list of rows, a DataFrame or a path."
        )
    for number, item in enumerate(data, 1):
        place = f"row {number}"
        if isinstance(item, MetricInput):
            yield Row(place, _SAMPLE_FIELDS, [getattr(item, key, None) for key in _SAMPLE_FIELDS])
        else:
            yield record_of(place, item)


def _data_frame(frame: Any) -> Iterator[Row]:
    frame = frame.dropna(how="all")
    indexes = frame.index
    # An index with a name, such as that of set_index("id"), is data.
    if named := [name for name in indexes.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(level=named)
    names = tuple(frame.columns)
    for index, values in zip(indexes, frame.itertuples(index=False, name=None), strict=True):
        yield Row(f"index {index!r}", names, values)
