"""Every known judge and its state, from manifests alone: no weights are read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from airjudge.models.catalogue import catalogue
from airjudge.models.entry import Entry
from airjudge.models.manifest import Manifest
from airjudge.models.places import WEIGHTS, own_store
from airjudge.models.store import current_entry, installed

Status = Literal["installed", "shared", "outdated", "damaged", "not installed"]


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    status: Status
    size: int
    """Bytes on disk if installed, else to download; 0 if unknown."""
    quantization: str
    entry: Entry | None


def listing() -> list[Listed]:
    """The catalogue in its order, then the imported judges."""
    judges = {
        name: Listed(name, "not installed", entry.size, entry.quantization, entry)
        for name, entry in catalogue().items()
    }
    for name, folder in installed().items():
        judges[name] = _describe(folder, in_catalogue=name in judges)
    return list(judges.values())


def _describe(folder: Path, *, in_catalogue: bool) -> Listed:
    try:
        manifest = Manifest.read(folder)
        size = (folder / WEIGHTS).stat().st_size
    except (OSError, ValueError):
        return Listed(folder.name, "damaged", 0, "", None)
    entry = current_entry(manifest)
    status: Status = "installed" if folder.parent == own_store() else "shared"
    if size != manifest.size:
        status = "damaged"
    elif in_catalogue and entry is None:
        status = "outdated"
    return Listed(folder.name, status, size, manifest.quantization, entry)
