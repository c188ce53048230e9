"""The judges that airjudge knows by name: its own models.toml, then the site's, then the user's."""

import tomllib
from pathlib import Path
from typing import Any

from airjudge.errors import SetupError
from airjudge.files import home
from airjudge.models.entry import Entry
from airjudge.models.fields import get, require_name, require_only, require_version
from airjudge.models.places import shared_store

VERSION = 1
_FILE = "models.toml"


def catalogue() -> dict[str, Entry]:
    """Every entry by name. A later file's entry replaces an earlier one whole."""
    return _load()[0]


def default_judge() -> str:
    """The name of the judge to use when none is given."""
    return _load()[1]


def _load() -> tuple[dict[str, Entry], str]:
    entries: dict[str, Entry] = {}
    default = ""
    for path in [_built_in(), *(folder / _FILE for folder in (shared_store(), home()) if folder)]:
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            require_version(table, VERSION)
            require_only(table, ("version", "default", "models"))
            entries |= _entries(get(table, "models", dict, {}))
            default = get(table, "default", str, default)
            require_name(default)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise SetupError(f"Cannot read the catalogue {path}: {error.strerror}.") from error
        except ValueError as error:
            raise SetupError(f"Cannot use the catalogue {path}: {error}.") from error
    return entries, default


def _entries(models: dict[str, Any]) -> dict[str, Entry]:
    entries = {}
    for name, table in models.items():
        try:
            entries[name] = Entry.from_table(name, get(models, name, dict))
        except ValueError as error:
            # TOML reads [models.judge-1.5b] as a table "5b" inside a table "judge-1".
            dotted = isinstance(table, dict) and "files" not in table and "style" not in table
            hint = '; a name with a dot needs quotes: [models."judge-1.5b"]' if dotted else ""
            raise ValueError(f"in [models.{name}], {error}{hint}") from error
    return entries


def _built_in() -> Path:
    """Inside the package in a wheel; at the top of the repository in an editable install."""
    package = Path(__file__).resolve().parents[1]
    return package / _FILE if (package / _FILE).exists() else package.parents[1] / _FILE
