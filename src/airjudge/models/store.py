"""Finds judges on this machine. Every run starts here, so it imports nothing heavy."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from airjudge.errors import SetupError
from airjudge.models.catalogue import catalogue
from airjudge.models.digests import remembered_sha256
from airjudge.models.entry import Entry
from airjudge.models.fields import is_name
from airjudge.models.manifest import Manifest
from airjudge.models.places import MANIFEST, WEIGHTS, own_store, stores


@dataclass(frozen=True, slots=True)
class ModelFile:
    """Verified weights. `entry` is None unless they are the very ones that it describes."""

    name: str
    path: Path
    sha256: str
    entry: Entry | None


def locate(model: str | os.PathLike[str]) -> ModelFile:
    """An installed judge by its name, or any GGUF by its path. Never uses the network."""
    if isinstance(model, str) and is_name(model):
        if folder := installed().get(model):
            return open_folder(folder)
        if model in catalogue():
            raise not_installed(model)
    path = Path(model).expanduser().absolute()
    with _reading(path):
        if not path.exists() and isinstance(model, str) and not _looks_like_path(model):
            raise not_installed(model)
        return _open_file(path)


def installed() -> dict[str, Path]:
    """Each installed judge's folder. The user's own hides a shared one of the same name."""
    folders: dict[str, Path] = {}
    for store in stores():
        with _reading(store):
            for folder in sorted(store.iterdir()) if store.is_dir() else ():
                if is_name(folder.name) and _holds_judge(folder):
                    folders.setdefault(folder.name, folder)
    return folders


def folder_of(name: str) -> Path:
    """The folder of a judge that must be installed."""
    if folder := installed().get(name):
        return folder
    raise not_installed(name)


def open_folder(folder: Path, *, afresh: bool = False) -> ModelFile:
    """Verify an installed judge. `afresh` reads the weights even if they seem untouched."""
    manifest = read_manifest(folder)
    weights = folder / WEIGHTS
    with _reading(weights):
        if not weights.is_file():
            raise _damaged(folder, f"{weights} is missing")
        if remembered_sha256(weights, afresh=afresh) != manifest.sha256:
            raise _damaged(folder, f"{weights} has changed since it was verified")
    return ModelFile(manifest.name, weights, manifest.sha256, current_entry(manifest))


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.read(folder)
    except OSError as error:
        raise _damaged(folder, f"cannot read {folder / MANIFEST}: {error.strerror}") from error
    except ValueError as error:
        raise _damaged(folder, f"cannot read {folder / MANIFEST}: {error}") from error


def current_entry(manifest: Manifest) -> Entry | None:
    """The catalogue's entry if it fits these weights; without one, that which came with them."""
    entry = catalogue().get(manifest.name, manifest.entry)
    return entry if entry and manifest.built_from(entry) else None


def not_installed(name: str) -> SetupError:
    """The error that says how to get this judge, or which names are near it."""
    from difflib import get_close_matches

    entries = catalogue()
    if name in entries:
        return SetupError(f"The judge {name} is not installed. Run: {_install_command(name)}")
    near = get_close_matches(name.lower(), [*(entries | installed())])
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    return SetupError(f"No judge is named {name!r}.{guess} `airjudge models list` shows them all.")


def shards_of(path: Path) -> list[Path]:
    """All the files that llama.cpp reads when it is given this one."""
    split = re.fullmatch(r"(.+)-00001-of-(\d{5})\.gguf", path.name)
    if not split:
        return [path]
    numbers = range(2, int(split[2]) + 1)
    return [path, *(path.with_name(f"{split[1]}-{n:05}-of-{split[2]}.gguf") for n in numbers)]


def is_gguf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"


def _open_file(path: Path) -> ModelFile:
    if not path.exists():
        raise SetupError(f"There is no file {path}.")
    if path.name == WEIGHTS and (path.parent / MANIFEST).exists():
        for folder in installed().values():
            if folder.samefile(path.parent):
                return open_folder(folder)
    if not is_gguf(path):
        raise SetupError(
            f"{path} is not a GGUF file. "
            "Install a bundle or a folder of safetensors with `airjudge models import`."
        )
    digests = [remembered_sha256(shard) for shard in shards_of(path)]
    digest = hashlib.sha256("".join(digests).encode()).hexdigest() if digests[1:] else digests[0]
    entry = _entry_with_weights(digest)
    return ModelFile(entry.name if entry else path.stem, path, digest, entry)


def _entry_with_weights(digest: str) -> Entry | None:
    for folder in installed().values():
        with suppress(OSError, ValueError):  # another judge's damage is no reason to stop
            manifest = Manifest.read(folder)
            if manifest.sha256 == digest and (entry := current_entry(manifest)):
                return entry
    ready = {entry.files[entry.gguf].sha256: entry for entry in catalogue().values() if entry.gguf}
    return ready.get(digest)


def _holds_judge(folder: Path) -> bool:
    # Unlike Path.exists, this passes over a folder that we may not read, such as lost+found.
    return any(os.access(folder / name, os.F_OK) for name in (MANIFEST, WEIGHTS))


def _looks_like_path(text: str) -> bool:
    return text.lower().endswith(".gguf") or Path(text).name != text


def _install_command(name: str) -> str:
    entry = catalogue().get(name)
    if entry and entry.repository:
        return f"airjudge models pull {name}"
    return "airjudge models import PATH" + ("" if entry else f" --name {name}")


def _damaged(folder: Path, cause: str) -> SetupError:
    copy = "To install it again" if folder.parent == own_store() else "For a copy of your own"
    return SetupError(
        f"The judge {folder.name} is refused: {cause}. {copy}, run: {_install_command(folder.name)}"
    )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
