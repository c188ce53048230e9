"""Installs judges from this machine's files: a bundle, a GGUF, or a folder of safetensors."""

import shutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from airjudge.engine import native
from airjudge.errors import InputError
from airjudge.models.build import ROOM_TO_CONVERT, convert_into, finish
from airjudge.models.bundle import import_bundle
from airjudge.models.catalogue import catalogue
from airjudge.models.digests import sha256_of
from airjudge.models.entry import Entry
from airjudge.models.fields import require_name
from airjudge.models.places import WEIGHTS
from airjudge.models.staging import commit, require_room, require_vacant, staging
from airjudge.models.store import ModelFile, is_gguf, locate, shards_of

DEFAULT_QUANTIZATION = "Q8_0"


def import_path(
    path: Path,
    name: str | None = None,
    quantization: str | None = None,
    licence: Path | None = None,
) -> list[ModelFile]:
    """Install what `path` holds. The files themselves are only read."""
    notices = {"LICENSE (given)": licence} if licence else {}
    try:
        if path.is_dir():
            names = [_import_folder(path, name, quantization, notices)]
        elif is_gguf(path):
            if quantization:
                raise InputError("--quantization is for safetensors: a GGUF is installed as it is.")
            names = [_import_gguf(path, name, notices)]
        elif name or quantization or licence:
            raise InputError(
                f"{path} is neither a GGUF file nor a folder of safetensors, and a bundle takes "
                "no --name, --quantization or --licence."
            )
        else:
            names = import_bundle(path)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    return [locate(name) for name in names]


def _import_gguf(path: Path, name: str | None, notices: dict[str, Path]) -> str:
    if len(shards_of(path)) > 1:
        raise InputError(
            f"{path} is one part of a split GGUF. Use it by its path, or join the parts first "
            "with `llama-gguf-split --merge`."
        )
    native.read_header(path)
    digest = sha256_of(path)
    fitting = [e for e in catalogue().values() if e.gguf and e.files[e.gguf].sha256 == digest]
    name, entry = _identify(path, name, fitting)
    with staging() as work:
        require_vacant(name, from_catalogue=entry is not None, sha256=digest)
        require_room(path.stat().st_size)
        folder = work / name
        folder.mkdir()
        shutil.copyfile(path, folder / WEIGHTS)
        if finish(folder, entry, notices).sha256 != digest:
            raise InputError(f"{path} changed while it was being copied. Nothing was installed.")
        commit([folder])
    return name


def _import_folder(
    path: Path, name: str | None, quantization: str | None, notices: dict[str, Path]
) -> str:
    files = {file.name: file for file in path.iterdir() if file.is_file()}
    weights = [file for file in files.values() if file.suffix == ".safetensors"]
    if not weights:
        raise InputError(f"{path} holds no .safetensors file. For a GGUF, name the file itself.")
    quantization = quantization.upper() if quantization else None
    fitting = [e for e in _pinning(files) if quantization in (None, e.quantization)]
    name, entry = _identify(path, name, fitting)
    # A file that the entry does not pin, such as another chat template, must decide nothing.
    sources = {pinned: files[pinned] for pinned in entry.files} if entry else files
    quantization = entry.quantization if entry else quantization or DEFAULT_QUANTIZATION
    with staging() as work:
        require_room(ROOM_TO_CONVERT * sum(file.stat().st_size for file in weights))
        folder = work / name
        folder.mkdir()
        convert_into(folder, sources, quantization)
        manifest = finish(folder, entry, files | notices)
        require_vacant(name, from_catalogue=entry is not None, sha256=manifest.sha256)
        commit([folder])
    return name


def _pinning(files: Mapping[str, Path]) -> list[Entry]:
    """The entries to convert whose every file is among these."""
    sizes = {name: path.stat().st_size for name, path in files.items()}
    digest = cache(sha256_of)
    return [
        entry
        for entry in catalogue().values()
        if not entry.gguf
        and all(sizes.get(name) == pin.size for name, pin in entry.files.items())
        and all(digest(files[name]) == pin.sha256 for name, pin in entry.files.items())
    ]


def _identify(path: Path, name: str | None, fitting: list[Entry]) -> tuple[str, Entry | None]:
    """The name to install under, and the entry if that name is one that the files fit."""
    for entry in fitting:
        if name in (None, entry.name):
            return entry.name, entry
    if name is None:
        raise InputError(f"{path} matches no entry of the catalogue. Give it a name with --name.")
    if entry_of_name := catalogue().get(name):
        raise InputError(
            f"{path} is not the catalogue's {name}, which is {entry_of_name.quantization} with "
            f"pinned hashes of {', '.join(entry_of_name.files)}. Choose another --name."
        )
    try:
        require_name(name)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    return name, None
