"""The part that each column plays, worked out once for a set of names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from airjudge.datasets.names import FIELD_BY_KEY, GIVES_WAY_TO, field_of, key_of
from airjudge.errors import InputError

_NUMBERED = re.compile(r"(.*\D)(\d{1,5})")
_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|__index_level_\d+__")


@dataclass(frozen=True, slots=True)
class Column:
    position: int
    name: str
    key: str
    field: str
    """A field, `labels.METRIC`, `chunk` for one of a column per chunk, or `extra`."""


@dataclass(frozen=True, slots=True)
class Layout:
    columns: tuple[Column, ...]
    """In the order in which to read them. pandas' row numbers are left out."""
    preferred: dict[str, str]
    """By field, the column that won over another of a known name."""


class _Candidate(NamedTuple):
    """A column that could be a field, or numbered columns that together could."""

    key: str
    position: int | None
    """None for numbered columns, whose `key` has no number."""


_Candidates = dict[_Candidate, list[int]]


def lay_out(header: Sequence[object], chosen: Mapping[str, str], source: str) -> Layout:
    names = [str(name).strip() for name in header]
    keys = [key_of(name) for name in names]
    columns, preferred = [], {}
    for field, found in _candidates(names, keys, chosen).items():
        rivals = {candidate.key for candidate in found}
        best = [one for one in found if rivals.isdisjoint(GIVES_WAY_TO.get(one.key, ()))]
        if len(best) > 1:
            raise _ambiguous(source, field, [names[found[one][0]] for one in best])
        [(key, position)] = best
        if position is None:
            numbered = sorted(found[best[0]], key=lambda p: int(keys[p].removeprefix(key)))
            columns += [Column(p, names[p], keys[p], "chunk") for p in numbered]
        else:
            columns.append(Column(position, names[position], key, field))
        if len(found) > 1:
            preferred[field] = key if position is None else names[position]
    return Layout((*_extras(names, {column.position for column in columns}), *columns), preferred)


def _candidates(
    names: list[str], keys: list[str], chosen: Mapping[str, str]
) -> dict[str, _Candidates]:
    by_field = {f: found for f, name in chosen.items() if (found := _named(name, f, names, keys))}
    taken = {p for found in by_field.values() for positions in found.values() for p in positions}
    for position, name in enumerate(names):
        field, candidate = field_of(name), _Candidate(keys[position], position)
        stem = _stem(candidate.key)
        if field is None and (stem == "chunk" or FIELD_BY_KEY.get(stem) == "contexts"):
            field, candidate = "contexts", _Candidate(stem, None)
        if field and field not in chosen and position not in taken:
            by_field.setdefault(field, {}).setdefault(candidate, []).append(position)
    return by_field


def _named(wanted: str, field: str, names: list[str], keys: list[str]) -> _Candidates:
    """What the user's NAME means: that column, one spelled like it, or NAME 1, NAME 2 and so on."""
    key = key_of(wanted)
    exact = [position for position, name in enumerate(names) if name == wanted.strip()]
    if found := exact or [position for position, other in enumerate(keys) if other == key]:
        return {_Candidate(key, position): [position] for position in found}
    found = [position for position, other in enumerate(keys) if key and _stem(other) == key]
    return {_Candidate(key, None): found} if found and field == "contexts" else {}


def _stem(key: str) -> str:
    numbered = _NUMBERED.fullmatch(key)
    return numbered[1] if numbered else ""


def _extras(names: list[str], used: set[int]) -> list[Column]:
    extras: dict[str, Column] = {}
    for position, name in enumerate(names):
        if position in used or _INDEX.fullmatch(name) or (position == 0 and not name):
            continue
        key = name.removeprefix("metadata.")
        if not key or key in extras:
            key = f"{key} (column {position + 1})" if key else f"column {position + 1}"
        extras[key] = Column(position, name or key, key, "extra")
    return list(extras.values())


def _ambiguous(source: str, field: str, names: list[str]) -> InputError:
    problem = f"{source}: the columns {' and '.join(map(repr, names))} could each be {field}."
    if len(set(names)) < len(names):
        return InputError(f"{problem} Rename or remove one.")
    return InputError(f"{problem} Choose with {mapping_hint(field)}.")


def mapping_hint(field: str) -> str:
    return f'--column {field}=NAME (in Python, load_dataset(path, columns={{"{field}": "NAME"}}))'
