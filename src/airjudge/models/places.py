"""Where the stores are, and the names of the files in a judge's folder."""

import os
from pathlib import Path

from airjudge.errors import SetupError
from airjudge.files import home

WEIGHTS = "model.gguf"
MANIFEST = "manifest.json"
LICENCE = "LICENSE.txt"


def own_store() -> Path:
    """The only store that airjudge writes to. It may not exist yet."""
    return home().absolute() / "models"


def shared_store() -> Path | None:
    """The site's read-only store, if there is one."""
    value = os.environ.get("AIRJUDGE_SHARED_STORE")
    if not value:
        return None
    folder = Path(value).expanduser().absolute()
    # Going on without it would drop the site's catalogue, and so change scores without a word.
    if not os.access(folder, os.R_OK | os.X_OK) or not folder.is_dir():
        raise SetupError(f"AIRJUDGE_SHARED_STORE is {folder}, which is not a readable folder.")
    return folder


def stores() -> list[Path]:
    """In the order in which they are searched."""
    return [store for store in (own_store(), shared_store()) if store]
