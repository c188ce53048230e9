"""The formats that are read, and which one a file is in."""

from typing import TYPE_CHECKING

from airjudge.errors import InputError

if TYPE_CHECKING:
    from airjudge.datasets.source import Source

FORMATS = ("json", "jsonl", "csv", "tsv", "xlsx", "parquet")
_BY_SUFFIX = {
    **{f".{name}": name for name in FORMATS},
    ".ndjson": "jsonl",
    ".tab": "tsv",
    ".xlsm": "xlsx",
    ".pq": "parquet",
}


def format_of(source: "Source", given: str | None) -> str:
    """The format given, or that of the file's ending, or without one that of its first bytes."""
    known = ", ".join(FORMATS)
    if given is not None:
        if given.lower() not in FORMATS:
            raise InputError(f"Unknown input format {given!r}. The formats are {known}.")
        return given.lower()
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    if source.suffix not in ("", ".txt"):
        raise InputError(
            f"Cannot read {source.name}: {source.suffix} is not a known ending. Save it as one of "
            f"{known}, or if it is one, say which with --input-format."
        )
    with source.binary() as file:
        magic = file.read(4)
    if magic in (b"PK\x03\x04", b"PAR1"):
        return "parquet" if magic == b"PAR1" else "xlsx"
    with source.text() as text:
        return "json" if text.read(4096).lstrip().startswith(("[", "{")) else "csv"
