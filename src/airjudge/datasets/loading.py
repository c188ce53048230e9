"""The ways in: a file, a DataFrame or any rows."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from airjudge.datasets.dataset import Dataset
from airjudge.datasets.formats import format_of
from airjudge.datasets.names import chosen_columns
from airjudge.datasets.readers.delimited import read_csv
from airjudge.datasets.readers.json_files import read_json, read_jsonl
from airjudge.datasets.readers.objects import read_objects
from airjudge.datasets.readers.parquet import read_parquet
from airjudge.datasets.readers.xlsx import read_xlsx
from airjudge.datasets.source import Source
from airjudge.errors import InputError
from airjudge.samples import Sample

__all__ = ["Dataset", "as_samples", "load_dataset", "open_dataset"]

_ALL = ("question", "answer", "contexts")
_READERS = {
    "json": read_json,
    "jsonl": read_jsonl,
    "csv": read_csv,
    "tsv": read_csv,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
}


def load_dataset(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    require: Collection[str] = _ALL,
) -> list[Sample]:
    """Read a JSON, JSONL, CSV, TSV, xlsx or Parquet file, or standard input for "-".

    `columns` maps a field to the name of its column, where that name is not a known one.
    `require` lists the fields that must have a column. One `InputError` reports all bad rows.
    """
    return list(_open(path, columns, encoding, format, require, hold=True))


def open_dataset(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    require: Collection[str] = _ALL,
) -> Dataset:
    """Like `load_dataset`, but JSONL, CSV, TSV and Parquet rows are not kept in memory."""
    return _open(path, columns, encoding, format, require, hold=False)


def as_samples(
    data: str | os.PathLike[str] | Iterable[Any], *, require: Collection[str] = _ALL
) -> Dataset | list[Sample]:
    """Checked samples from a `Dataset`, a path, a pandas DataFrame, or mappings and `Sample`s."""
    if isinstance(data, Dataset):
        data.require(require)
        return data
    if isinstance(data, str | os.PathLike):
        return open_dataset(data, require=require)
    name = "The dataset"
    records = list(read_objects(data, name))
    return list(Dataset(name, lambda: records, {}, require, hold=True))


def _open(
    path: str | os.PathLike[str],
    columns: Mapping[str, str] | None,
    encoding: str,
    format: str | None,
    require: Collection[str],
    *,
    hold: bool,
) -> Dataset:
    chosen = chosen_columns(columns)
    source = Source(path, encoding)
    format = format_of(source, format)
    read = _READERS[format]
    hold = hold or format in ("json", "xlsx")
    dataset = Dataset(source.name, lambda: read(source, chosen), chosen, require, hold=hold)
    if not dataset:
        raise InputError(f"{source.name} has no samples.")
    return dataset
