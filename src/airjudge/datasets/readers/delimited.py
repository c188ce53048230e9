"""CSV and TSV."""

import csv
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TextIO

from airjudge.datasets import limits
from airjudge.datasets.names import fields_among
from airjudge.datasets.readers.tables import HEADER_WITHIN, Table, filled_cells, header_rank
from airjudge.datasets.records import BadRow, Record
from airjudge.datasets.source import Source

_SEPARATORS = ",;\t|"
_HEADER_CHARACTERS = 100_000


def read_csv(source: Source, chosen: Mapping[str, str]) -> Iterator[Record]:
    # The module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    with source.text() as file:
        head = [file.readline(_HEADER_CHARACTERS) for _ in range(HEADER_WITHIN)]
    if head[0].count("\0") > len(head[0]) // 4:
        # UTF-16 without its mark is valid UTF-8, with a NUL between the letters.
        raise source.wrong_encoding(1)
    separator, above = _find_header(head, chosen)

    with source.text() as file:
        lines = islice(_lines(file), above, None)
        reader = csv.reader(
            lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True
        )
        line = above + 1
        try:
            header = next(reader, [])
            table, fewest = Table(header), _fewest_cells(header, chosen)
            line = above + reader.line_num + 1
            for cells in reader:
                place, line = f"line {line}", above + reader.line_num + 1
                if filled_cells(cells[table.width :]):
                    yield BadRow(
                        place,
                        f"has {len(cells)} cells, but the header has {table.width}. Put double "
                        f"quotes around a cell that holds {separator!r}",
                    )
                elif len(cells) < fewest and filled_cells(cells):
                    yield BadRow(
                        place,
                        f"has only {len(cells)} of the header's {table.width} cells. Put double "
                        f"quotes around a cell that holds a line break, and a {separator!r} "
                        "before each empty one",
                    )
                elif row := table.row(place, cells):
                    yield row
        except csv.Error as error:
            yield BadRow(f"line {line}", f"{_explain(error)}. The rest was not checked")


def _lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(limits.ROW_CHARACTERS + 1):
        if len(line) > limits.ROW_CHARACTERS:
            raise csv.Error("line over the limit")
        # Files that were joined end to end repeat their byte-order mark.
        yield line.removeprefix("\ufeff")


def _find_header(head: list[str], chosen: Mapping[str, str]) -> tuple[str, int]:
    """The separator, and the number of lines above the header."""
    best, found = (-1, 0, 0), (",", 0)
    for separator in _SEPARATORS:
        reader = csv.reader(head, delimiter=separator, skipinitialspace=separator != "\t")
        above = 0
        for cells in reader:
            rank = (header_rank(cells, chosen), -above, filled_cells(cells))
            if rank > best:
                best, found = rank, (separator, above)
            above = reader.line_num
    return found


def _fewest_cells(header: list[str], chosen: Mapping[str, str]) -> int:
    """A row may leave out its last cells, but one that stops before what is judged was cut."""
    judged = {"question", "answer", "contexts"}
    widths = (n for n, name in enumerate(header, 1) if judged & fields_among([name], chosen))
    return max(widths, default=0)


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return limits.TOO_LONG
    if "end of data" in str(error):
        return "has a double quote that is never closed; the file may be cut off"
    return (
        "has a stray double quote. Put double quotes around a cell that holds one, and write "
        'each one inside it twice: "say ""yes"""'
    )
