"""Makes a judge's folder, ready to move into the store."""

from collections.abc import Mapping
from pathlib import Path

from airjudge.engine import native
from airjudge.models.digests import sha256_of
from airjudge.models.entry import Entry
from airjudge.models.licence import write_licence
from airjudge.models.manifest import Manifest
from airjudge.models.places import MANIFEST, WEIGHTS
from airjudge.models.progress import say
from airjudge.models.quantizer import quantize

ROOM_TO_CONVERT = 1.6
"""Disk for the unquantized GGUF and the quantized one, as a multiple of the safetensors' size."""


def convert_into(folder: Path, files: Mapping[str, Path], quantization: str) -> None:
    """Make the folder's weights from the publisher's files."""
    from airjudge.models.convert import convert

    say(f"Converting {folder.name} and quantizing it to {quantization}")
    unquantized = folder / "unquantized.gguf"
    convert(folder.name, files, unquantized)
    quantize(unquantized, folder / WEIGHTS, quantization)
    unquantized.unlink()


def finish(folder: Path, entry: Entry | None, files: Mapping[str, Path]) -> Manifest:
    """Record the folder's weights, with the licence of the entry and of the publisher's files."""
    weights = folder / WEIGHTS
    quantization = native.read_header(weights).quantization
    manifest = Manifest(
        folder.name, sha256_of(weights), weights.stat().st_size, quantization, entry
    )
    (folder / MANIFEST).write_text(manifest.to_json(), encoding="utf-8")
    write_licence(folder, entry, files)
    return manifest
