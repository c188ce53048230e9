"""The licence text that is kept beside a judge's weights, and travels with them."""

from collections.abc import Mapping
from pathlib import Path

from airjudge.models.entry import Entry
from airjudge.models.places import LICENCE

_STANDARD = Path(__file__).with_name("licences")
_PREFIXES = ("LICENSE", "LICENCE", "NOTICE", "COPYING")


def write_licence(folder: Path, entry: Entry | None, files: Mapping[str, Path]) -> None:
    """Join the text of the entry's licence, if we have it, and the publisher's own notices."""
    paths = [path for path in _STANDARD.iterdir() if entry and path.stem == entry.licence]
    paths += [path for name, path in sorted(files.items()) if name.upper().startswith(_PREFIXES)]
    if paths:
        (folder / LICENCE).write_bytes(b"\n\n".join(path.read_bytes() for path in paths))
