"""SHA-256 of large files, remembered so that a start does not read gigabytes."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from airjudge.errors import SetupError
from airjudge.files import home, replacing

_CLOCK_TICK = 0.02
"""Seconds within which a file system may give two writes the same timestamp."""


def sha256_of(path: Path) -> str:
    """Read the whole file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_sha256(path: Path, *, afresh: bool = False) -> str:
    """Read the file only if its size, times or inode differ from when it was last read."""
    stat = path.stat()
    # Whoever edits a file can set its mtime back, but not its ctime.
    stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
    note = home() / "verified" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    if not afresh:
        with suppress(OSError, ValueError):
            noted, _, digest = note.read_text(encoding="ascii").partition("\n")
            if noted == stamp and len(bytes.fromhex(digest)) == 32:
                return digest
    if abs(time.time() - stat.st_ctime) < _CLOCK_TICK:
        time.sleep(_CLOCK_TICK)
    digest = sha256_of(path)
    with suppress(OSError, SetupError):  # with a read-only home, every start hashes
        note.parent.mkdir(parents=True, exist_ok=True)
        with replacing(note) as draft:
            draft.write_text(f"{stamp}\n{digest}", encoding="ascii")
    return digest
