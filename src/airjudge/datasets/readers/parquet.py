"""Parquet, a batch at a time."""

from collections.abc import Iterator, Mapping

from airjudge.datasets.records import Record, Row
from airjudge.datasets.source import Source
from airjudge.errors import InputError, SetupError

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(source: Source, chosen: Mapping[str, str]) -> Iterator[Record]:
    try:
        import pyarrow  # type: ignore[import-untyped]
        import pyarrow.parquet  # type: ignore[import-untyped]
    except ImportError as error:
        raise SetupError("Reading Parquet needs pyarrow. Run: pip install pyarrow") from error

    with source.binary() as file:
        try:
            # Without a buffer, or with pre_buffer, a whole row group is held: often the file.
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            names = tuple(parquet.schema_arrow.names)
            number = 0
            for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
                columns = [
                    [dict(pairs or ()) for pairs in column.to_pylist()]
                    if pyarrow.types.is_map(column.type)
                    else column.to_pylist()
                    for column in batch.columns
                ]
                for values in zip(*columns, strict=True):
                    number += 1
                    yield Row(f"row {number}", names, values)
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise InputError(f"Cannot read {source.name} as Parquet: {error}") from error
