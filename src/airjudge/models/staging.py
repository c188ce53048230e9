"""Changes to the user's store: one process at a time, and whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from airjudge.errors import InputError, SetupError
from airjudge.models.fields import is_name
from airjudge.models.manifest import Manifest
from airjudge.models.places import own_store
from airjudge.models.progress import in_units, say
from airjudge.models.store import folder_of, open_folder


@contextmanager
def staging() -> Iterator[Path]:
    """Lock the store, and yield an empty folder on its disk in which to build judges."""
    store = own_store()
    work = store / ".staging"
    try:
        store.mkdir(parents=True, exist_ok=True)
        with _locked(store):
            shutil.rmtree(work, ignore_errors=True)  # what a killed process left
            work.mkdir()
            try:
                yield work
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        cause = error.strerror or f"the disk may be full ({error})"
        where = f" ({error.filename})" if error.filename else ""
        raise SetupError(f"Cannot change the store {store}: {cause}{where}.") from error


def downloads_of(name: str) -> Path:
    """Where a pull keeps its files until it succeeds, so that another can resume it."""
    return own_store() / ".downloads" / name


def require_room(size: float) -> None:
    free = shutil.disk_usage(own_store()).free
    if free < size:
        raise SetupError(
            f"This needs {in_units(size)} of free disk in {own_store()}, which has "
            f"{in_units(free)}. Free some, or set AIRJUDGE_HOME to a folder on another disk."
        )


def require_vacant(name: str, *, from_catalogue: bool, sha256: str | None = None) -> None:
    """Refuse to replace sound weights, unless with the same ones or the catalogue's edition."""
    folder = own_store() / name
    try:
        present = open_folder(folder)
    except SetupError:
        return
    if present.sha256 != sha256 and not (from_catalogue and Manifest.read(folder).entry):
        raise InputError(
            f"Other weights are installed as {name}. "
            f"To replace them, first run: airjudge models remove {name}"
        )


def commit(folders: Sequence[Path]) -> None:
    """Move staged judges into the store. If one cannot go, all are put back."""
    for folder in folders:
        for path in folder.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    with ExitStack() as undo:
        for folder in folders:
            target = own_store() / folder.name
            if os.path.lexists(target):
                old = target.rename(folder.with_name(f".old-{folder.name}"))
                undo.callback(old.rename, target)
            folder.rename(target)
            undo.callback(target.rename, folder)
        undo.pop_all()


def remove(name: str) -> None:
    """Delete a judge from the user's own store, and any unfinished download of it."""
    places = (own_store() / name, downloads_of(name))
    if not is_name(name) or not any(place.exists() for place in places):
        raise InputError(f"{name} is in the read-only shared store, at {folder_of(name)}.")
    with staging() as work:
        for number, place in enumerate(places):
            if place.exists():
                place.rename(work / str(number))


@contextmanager
def _locked(store: Path) -> Iterator[None]:
    lock = FileLock(store / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say(f"Waiting for another airjudge process that is changing {store}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
