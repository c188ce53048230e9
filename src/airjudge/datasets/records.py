"""What every reader yields, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Row(NamedTuple):
    """Values beside their column names. `place` is how a message points to it: "line 7"."""

    place: str
    names: tuple[Any, ...]
    values: Sequence[Any]
    may_be_note: bool = False
    """In a sheet, a row may hold a remark and no sample."""


class BadRow(NamedTuple):
    """A row that could not be taken apart. `problem` ends a sentence that `place` begins."""

    place: str
    problem: str


Record = Row | BadRow


@dataclass(frozen=True, slots=True)
class BrokenCell:
    """A cell that must not be judged. As metadata it does no harm, and is kept as `text`."""

    text: str
    problem: str

    def __str__(self) -> str:
        return self.text


class CellError(Exception):
    """A value cannot be its field. The message ends a sentence that the column's name begins."""


def record_of(place: str, item: object) -> Record:
    if isinstance(item, dict | Mapping):
        return Row(place, tuple(item), tuple(item.values()))
    return BadRow(place, f"is of type {type(item).__name__}, not an object with a question")
