"""The record of one installed judge, kept beside its weights."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from airjudge.models.entry import Entry
from airjudge.models.fields import get, get_hex, require_version
from airjudge.models.places import MANIFEST

VERSION = 1


@dataclass(frozen=True, slots=True)
class Manifest:
    """The name is the folder's. `entry` is the catalogue's as it stood at installation."""

    name: str
    sha256: str
    size: int
    quantization: str
    entry: Entry | None

    def to_json(self) -> str:
        table = {
            "version": VERSION,
            "sha256": self.sha256,
            "size": self.size,
            "quantization": self.quantization,
            "entry": self.entry.to_table() if self.entry else None,
        }
        return json.dumps(table, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Raises OSError or ValueError."""
        table = json.loads((folder / MANIFEST).read_bytes())
        require_version(table, VERSION)
        entry = get(table, "entry", dict) if table.get("entry") else None
        return cls(
            name=folder.name,
            sha256=get_hex(table, "sha256", 64),
            size=get(table, "size", int),
            quantization=get(table, "quantization", str),
            entry=Entry.from_table(folder.name, entry) if entry else None,
        )

    def built_from(self, entry: Entry) -> bool:
        """Whether these are the weights that `entry` describes."""
        if entry.gguf:
            return self.sha256 == entry.files[entry.gguf].sha256
        return self.entry is not None and self.entry.same_weights(entry)
