"""Where airjudge keeps things, and how it writes a file without losing the old one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from airjudge.errors import InputError, SetupError


def home() -> Path:
    """The folder of the models and the cache. It may not exist yet."""
    return Path(os.environ.get("AIRJUDGE_HOME") or "~/.airjudge").expanduser()


def require_writable(path: Path) -> None:
    """Raise now if `replacing(path)` would fail later, after the work is done."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    if not _is_stream(path):
        try:
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It replaces `path` whole if the block ends well, and else goes."""
    try:
        if _is_stream(path):
            yield path
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".airjudge-") as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/null, is written in place: a rename would destroy it."""
    return path.is_fifo() or path.is_char_device()
