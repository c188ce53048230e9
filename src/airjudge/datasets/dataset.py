"""Rows that were checked once and can be read many times."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from airjudge.datasets.building import build_sample, is_note
from airjudge.datasets.layout import Layout, lay_out, mapping_hint
from airjudge.datasets.records import BadRow, Record
from airjudge.errors import InputError
from airjudge.samples import Sample

_PROBLEMS_SHOWN = 20
_COLUMNS_SHOWN = 40
_LAYOUTS_KEPT = 1000


class Dataset:
    """Samples with a length. Making one checks every row; each iteration reads them afresh.

    `columns` lists each column's name with the field that it became.
    """

    def __init__(
        self,
        name: str,
        records: Callable[[], Iterable[Record]],
        chosen: Mapping[str, str],
        require: Collection[str],
        *,
        hold: bool,
    ) -> None:
        self.name = name
        self.columns: list[tuple[str, str]] = []
        self._records = records
        self._chosen = dict(chosen)
        self._held: list[Sample] | None = [] if hold else None
        self._length = 0

        problems, bad_rows, preferred = self._check()
        if any(field in preferred and name != preferred[field] for name, field in self.columns):
            # A column that lost in one row must not stand in where the winner's key is absent.
            self._chosen.update(preferred)
            problems, bad_rows, _ = self._check()
        if self.columns:
            self._require_chosen()
            self.require(["question", *require])
        if problems:
            rows = "1 bad row" if bad_rows == 1 else f"{bad_rows:,} bad rows"
            raise InputError("\n  ".join([f"{name} has {rows}:", *problems]))
        if hold:
            self._records = tuple  # lets go of the raw rows

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Sample]:
        return self._stream() if self._held is None else iter(self._held)

    def require(self, fields: Collection[str]) -> None:
        """Raise if no column holds one of these fields. A ground truth is never required."""
        present = self._fields()
        missing = [
            f for f in ("question", "answer", "contexts") if f in fields and f not in present
        ]
        if missing:
            message = (
                f"{self.name} has no {' or '.join(missing)} column. {self._columns_found()} "
                f"Map one with {mapping_hint(missing[0])}"
            )
            if missing == ["answer"]:
                message += ", or ask only for context metrics"
            elif missing == ["contexts"]:
                message += ", or ask only for answerRelevance"
            raise InputError(f"{message}.")

    def _require_chosen(self) -> None:
        for field, name in self._chosen.items():
            if field not in self._fields():
                raise InputError(
                    f"{self.name} has no column {name!r} to read as {field}. "
                    f"{self._columns_found()}"
                )

    def _fields(self) -> set[str]:
        return {"contexts" if field == "chunk" else field for _, field in self.columns}

    def _columns_found(self) -> str:
        names = list(dict.fromkeys(name for name, _ in self.columns))
        shown = ", ".join(repr(name[:60]) for name in names[:_COLUMNS_SHOWN])
        return f"Its columns are {shown}{' and more' if len(names) > _COLUMNS_SHOWN else ''}."

    def _check(self) -> tuple[list[str], int, dict[str, str]]:
        """Count the samples and note the columns. Returns problems, bad rows and preferences."""
        columns: dict[tuple[str, str], None] = {}
        preferred: dict[str, str] = {}
        problems: list[str] = []
        bad_rows = self._length = 0
        self._held = None if self._held is None else []

        def on_layout(layout: Layout) -> None:
            in_order = sorted(layout.columns, key=lambda column: column.position)
            columns.update({(column.name, column.field): None for column in in_order})
            preferred.update(layout.preferred)

        for place, built in self._build(on_layout):
            if isinstance(built, Sample):
                self._length += 1
                if self._held is not None:
                    self._held.append(built)
            elif (bad_rows := bad_rows + 1) <= _PROBLEMS_SHOWN:
                problems += [f"{place}: {problem}." for problem in built]
        if bad_rows > _PROBLEMS_SHOWN:
            problems.append(f"... and {bad_rows - _PROBLEMS_SHOWN:,} more.")
        self.columns = list(columns)
        return problems, bad_rows, preferred

    def _build(
        self, on_layout: Callable[[Layout], None]
    ) -> Iterator[tuple[str, Sample | list[str]]]:
        layouts: dict[tuple[Any, ...], Layout] = {}
        for record in self._records():
            if isinstance(record, BadRow):
                yield record.place, [record.problem]
                continue
            layout = layouts.get(record.names)
            if layout is None:
                if len(layouts) == _LAYOUTS_KEPT:
                    layouts.clear()
                layout = layouts[record.names] = lay_out(record.names, self._chosen, self.name)
                on_layout(layout)
            built = build_sample(layout, record.values)
            if isinstance(built, Sample) or not (
                record.may_be_note and is_note(layout, record.values)
            ):
                yield record.place, built

    def _stream(self) -> Iterator[Sample]:
        count = 0
        # A log may grow during a long run; the rows that were not checked are left out.
        for _, built in islice(self._build(lambda _: None), self._length):
            if not isinstance(built, Sample):
                break
            count += 1
            yield built
        if count < self._length:
            raise InputError(f"{self.name} changed while it was being read. Run again.")
