"""One file that carries installed judges to another machine.

A bundle is an uncompressed ZIP of their folders and an index. ZIP, because its directory comes
last, so a cut-off file does not open, and because it has a checksum for each small file too.
"""

import hashlib
import json
import stat
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO

from airjudge.errors import InputError, SetupError
from airjudge.files import replacing, require_writable
from airjudge.models.catalogue import catalogue
from airjudge.models.fields import get, require_name, require_version
from airjudge.models.manifest import Manifest
from airjudge.models.places import LICENCE, MANIFEST, WEIGHTS, stores
from airjudge.models.progress import say
from airjudge.models.staging import commit, require_room, require_vacant, staging
from airjudge.models.store import current_entry, folder_of, open_folder, read_manifest

VERSION = 1
_INDEX = "bundle.json"
_LARGEST_INDEX = 1 << 20
# What zipfile raises on damage, by which of its fields was hit.
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, OverflowError)


def export_bundle(names: Iterable[str], target: Path) -> None:
    """Write a bundle. The same judges always give the same bytes."""
    folders = {name: folder_of(name) for name in sorted(names)}
    if any(target.resolve().is_relative_to(store.resolve()) for store in stores()):
        raise InputError(f"Cannot write {target}: it is inside a store.")
    require_writable(target)
    index = {
        name: [MANIFEST, WEIGHTS, *([LICENCE] if (folder / LICENCE).exists() else [])]
        for name, folder in folders.items()
    }
    with replacing(target) as draft, zipfile.ZipFile(draft, "w") as bundle:
        bundle.writestr(_member(_INDEX), json.dumps({"version": VERSION, "judges": index}))
        for name, folder in folders.items():
            manifest = read_manifest(folder)
            # The catalogue may have gained a calibration since the judge was installed.
            carried = replace(manifest, entry=current_entry(manifest) or manifest.entry)
            bundle.writestr(_member(f"{name}/{MANIFEST}"), carried.to_json())
            with (
                open_folder(folder).path.open("rb") as source,
                bundle.open(_member(f"{name}/{WEIGHTS}"), "w", force_zip64=True) as sink,
            ):
                if _copy(source, sink) != manifest.sha256:
                    raise SetupError(f"{name} is damaged. Run: airjudge models verify {name}")
            if LICENCE in index[name]:
                bundle.writestr(_member(f"{name}/{LICENCE}"), (folder / LICENCE).read_bytes())
            else:
                say(f"{name} has no licence text to carry; `models import --licence` adds one.")


def import_bundle(path: Path) -> list[str]:
    """Install every judge of a bundle, or none, and return their names."""
    with path.open("rb") as file, staging() as work:
        try:
            with zipfile.ZipFile(file) as bundle:
                index = _read_index(bundle)
                require_room(sum(member.file_size for member in bundle.infolist()))
                manifests = [_unpack(bundle, work / name, files) for name, files in index.items()]
        except _DAMAGE as error:
            cause = str(error).replace("File is not a zip file", "it is cut off, or no ZIP file")
            raise InputError(
                f"{path} is not a GGUF file, a folder of safetensors or a bundle that we can read: "
                f"{cause or 'it ends early'}. Nothing was installed."
            ) from error
        for manifest in manifests:
            from_catalogue = current_entry(manifest) is not None and manifest.name in catalogue()
            require_vacant(manifest.name, from_catalogue=from_catalogue, sha256=manifest.sha256)
        commit([work / name for name in index])
    return list(index)


def _read_index(bundle: zipfile.ZipFile) -> dict[str, list[str]]:
    """Each judge's files. Only these names become paths, so none can lead outside the store."""
    if _INDEX not in bundle.namelist():
        raise ValueError(f"it has no {_INDEX}")
    if any(member.header_offset < 0 for member in bundle.infolist()):
        raise ValueError("a part of it is missing")
    with bundle.open(_INDEX) as file:
        table = json.loads(file.read(_LARGEST_INDEX))
    require_version(table, VERSION)
    index: dict[str, list[str]] = get(table, "judges", dict)
    if not index:
        raise ValueError("it holds no judge")
    expected = [_INDEX]
    for name, files in index.items():
        require_name(name)
        if files not in ([MANIFEST, WEIGHTS], [MANIFEST, WEIGHTS, LICENCE]):
            raise ValueError(f"its index lists the wrong files for {name}")
        expected += [f"{name}/{file}" for file in files]
    if odd := sorted(set(expected) ^ set(bundle.namelist())):
        raise ValueError(f"{odd[0]!r} {'is missing' if odd[0] in expected else 'does not belong'}")
    return index


def _unpack(bundle: zipfile.ZipFile, folder: Path, files: list[str]) -> Manifest:
    folder.mkdir()
    digests = {}
    for name in files:
        with bundle.open(f"{folder.name}/{name}") as source, (folder / name).open("wb") as sink:
            digests[name] = _copy(source, sink)
    manifest = Manifest.read(folder)
    if digests[WEIGHTS] != manifest.sha256:
        raise ValueError(f"the weights of {folder.name} do not have their recorded SHA-256")
    return manifest


def _copy(source: IO[bytes], sink: IO[bytes]) -> str:
    """Copy, and return the SHA-256 of what was copied."""
    digest = hashlib.sha256()
    while block := source.read(1 << 20):
        digest.update(block)
        sink.write(block)
    return digest.hexdigest()


def _member(name: str) -> zipfile.ZipInfo:
    """A plain readable file with a fixed date."""
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member
