"""What CSV files and spreadsheets share: a header to find, and cells as people leave them."""

from collections.abc import Mapping, Sequence
from typing import Any

from airjudge.datasets.names import fields_among
from airjudge.datasets.records import Row

HEADER_WITHIN = 100
"""How many rows may stand above the header."""

SURE_HEADER = 4
_ABSENT = ("", "nan", "NaN")


def header_rank(cells: Sequence[Any], chosen: Mapping[str, str]) -> int:
    """How much a row looks like the header. The first row of the highest rank is taken.

    The lower ranks find the names to list in an error, where the right ones are missing.
    """
    fields = fields_among(cells, chosen)
    filled = filled_cells(cells)
    if "question" in fields and len(fields) > 1:
        return SURE_HEADER
    if fields and filled > 1:
        return 3
    if "question" in fields:
        return 2
    return min(filled, 2) - 1


def filled_cells(cells: Sequence[Any]) -> int:
    return sum(tidy(cell) is not None for cell in cells)


def tidy(cell: Any) -> Any:
    """None for an empty or NaN cell. Space around text cannot be seen in a sheet, so it goes."""
    if isinstance(cell, str):
        cell = cell.strip()
        return None if cell in _ABSENT else cell
    return cell


class Table:
    """Makes rows of the cells under a header."""

    def __init__(self, header: Sequence[Any]) -> None:
        self.width = len(header)
        self._heading = [tidy(cell) for cell in header]
        self._names = tuple("" if cell is None else str(cell) for cell in self._heading)

    def row(self, place: str, cells: Sequence[Any]) -> Row | None:
        """None for an empty row, and for the header again, as in files joined end to end."""
        values = [tidy(cell) for cell in cells[: self.width]]
        values += [None] * (self.width - len(values))
        if values.count(None) == self.width or values == self._heading:
            return None
        return Row(place, self._names, values, may_be_note=True)
