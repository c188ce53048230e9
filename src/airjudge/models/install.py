"""Installs a judge of the catalogue from the hub."""

import shutil
from contextlib import suppress
from pathlib import Path

from airjudge.errors import SetupError
from airjudge.models.catalogue import catalogue
from airjudge.models.entry import Entry
from airjudge.models.places import WEIGHTS
from airjudge.models.progress import in_units, say
from airjudge.models.staging import commit, downloads_of, require_room, require_vacant, staging
from airjudge.models.store import ModelFile, locate


def pull(name: str) -> ModelFile:
    """Download and install a judge, unless it is here already, sound and as the catalogue pins."""
    entry = catalogue().get(name)
    if entry is None or not entry.repository:
        return locate(name)
    if present := _current(name):
        return present
    with staging() as work:
        if present := _current(name):  # another pull ended while we waited
            return present
        require_vacant(name, from_catalogue=True)
        _install(entry, work / name)
        shutil.rmtree(downloads_of(name))
    return locate(name)


def _current(name: str) -> ModelFile | None:
    with suppress(SetupError):
        if (model := locate(name)).entry:
            return model
    return None


def _install(entry: Entry, folder: Path) -> None:
    from airjudge.models.build import ROOM_TO_CONVERT, convert_into, finish
    from airjudge.models.download import download

    downloads = downloads_of(entry.name)
    # Named by hash, so that a part of an older edition is never resumed.
    files = {name: downloads / pin.sha256 for name, pin in entry.files.items()}
    left = entry.size - sum(path.stat().st_size for path in files.values() if path.exists())
    require_room(left + (0 if entry.gguf else ROOM_TO_CONVERT * entry.size))
    say(f"Downloading {entry.name} ({in_units(entry.size)}, {entry.licence}): {entry.repository}")
    downloads.mkdir(parents=True, exist_ok=True)
    for name in sorted(files, key=lambda name: entry.files[name].size):
        download(entry, name, files[name])
    folder.mkdir()
    if entry.gguf:
        files[entry.gguf].rename(folder / WEIGHTS)
    else:
        convert_into(folder, files, entry.quantization)
    try:
        finish(folder, entry, files)
        commit([folder])
    except BaseException:
        if entry.gguf and (folder / WEIGHTS).exists():  # keep the download for the next try
            (folder / WEIGHTS).rename(files[entry.gguf])
        raise
