"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import datetime, time
from itertools import islice
from typing import Any

from airjudge.datasets.readers.tables import HEADER_WITHIN, SURE_HEADER, Table, header_rank
from airjudge.datasets.records import BrokenCell, Record
from airjudge.datasets.source import Source
from airjudge.errors import InputError, SetupError

_CELL_CHARACTERS = 32_767
# Excel writes a control character as _x000D_, and openpyxl leaves it so.
_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_PERCENT = re.compile(r"0(?:\.(0+))?%")


def read_xlsx(source: Source, chosen: Mapping[str, str]) -> Iterator[Record]:
    try:
        import openpyxl
    except ImportError as error:
        raise SetupError("Reading xlsx needs openpyxl. Run: pip install openpyxl") from error

    with source.binary() as file, warnings.catch_warnings():
        # openpyxl warns of each feature that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            with closing(openpyxl.load_workbook(file, read_only=True)) as book:
                title, above = _find_header(book, chosen, source.name)
                rows = [[_value(cell) for cell in row] for row in _cells(book[title])]
            if any(isinstance(value, BrokenCell) for row in rows for value in row):
                # One reading gives either formulas or their results, and only both together
                # tell a formula that was never calculated from an empty cell.
                with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                    _fill_in_results(rows, book[title])
        except InputError:
            raise
        except Exception as error:  # openpyxl lets the errors of zipfile, zlib and XML through
            raise InputError(
                f"Cannot read {source.name} as an xlsx workbook ({error}). If it has a password "
                "or another format, save it again as a plain .xlsx."
            ) from error

    if rows:
        width = max(map(len, rows))
        table = Table(rows[above] + [None] * (width - len(rows[above])))
        for number, cells in enumerate(rows[above + 1 :], above + 2):
            if row := table.row(f"sheet {title!r}, row {number}", cells):
                yield row


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs write a wrong size, at which openpyxl would stop.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _find_header(book: Any, chosen: Mapping[str, str], source: str) -> tuple[str, int]:
    """The visible sheet that holds the samples, and the number of rows above its header."""
    found = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            head = islice(_cells(sheet), HEADER_WITHIN)
            ranks = [header_rank([cell.value for cell in row], chosen) for row in head] or [-1]
            found.append((max(ranks), sheet.title, ranks.index(max(ranks))))
    if len(sure := [repr(title) for rank, title, _ in found if rank == SURE_HEADER]) > 1:
        raise InputError(
            f"{source} has samples on the sheets {' and '.join(sure)}. Hide all but one, or save "
            "it as a file of its own."
        )
    _, title, above = max(found, key=lambda sheet: sheet[0])
    return title, above


def _fill_in_results(rows: list[list[Any]], sheet: Any) -> None:
    for values, cells in zip(rows, _cells(sheet), strict=True):
        for position, cell in enumerate(cells):
            # A formula whose result is empty text has no value, but has the type "str".
            if cell.value is not None or cell.data_type == "str":
                values[position] = _value(cell)


def _value(cell: Any) -> Any:
    """What the cell shows, where that differs in meaning from what it stores."""
    value = cell.value
    if cell.data_type == "f":
        return BrokenCell(
            str(value),
            "is a formula that was never calculated. Open and save the workbook in Excel; if it "
            "is text that starts with =, export it as CSV or JSON",
        )
    if cell.data_type == "e" and value:
        return BrokenCell(value, f"holds the spreadsheet error {value!r}")
    if isinstance(value, str):
        if len(value) == _CELL_CHARACTERS:
            return BrokenCell(
                value,
                f"was cut off at Excel's limit of {_CELL_CHARACTERS:,} characters a cell. Export "
                "the data as CSV or JSON",
            )
        return _CONTROL.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    if cell.data_type == "n" and value is not None:
        shown = cell.number_format
        if percent := _PERCENT.fullmatch(shown):
            return f"{value:.{len(percent[1] or '')}%}"
        if isinstance(value, int) and len(shown) > 1 and not shown.strip("0"):
            return str(value).zfill(len(shown))
    return value
