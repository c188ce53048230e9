"""Judgements saved in SQLite as they finish, under a digest of all that decides them."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from airjudge.errors import InputError, SetupError
from airjudge.files import home

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"airj")
_PATIENCE = 60  # seconds to wait for another run's write


def default_path() -> Path:
    return home() / "cache" / "judgements.sqlite"


class Cache:
    """With no path, it lives in memory for one run."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        with self._explained():
            if path:
                # SQLite gives its journal files the mode of the database.
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
            self._db = sqlite3.connect(path or ":memory:", _PATIENCE, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    @classmethod
    def default(cls) -> "Cache":
        try:
            default_path().parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"Cannot create {default_path().parent}: {error.strerror}. "
                "Set AIRJUDGE_HOME to a writable folder, or use --no-cache."
            ) from error
        return cls(default_path())

    def get(self, key: bytes) -> str | None:
        with self._explained():
            query = "SELECT CAST(value AS BLOB), checksum FROM judgements WHERE key = ?"
            row = self._db.execute(query, (key,)).fetchone()
            if row is None:
                return None
            value, checksum = row
            # SQLite notices a broken structure, but not a changed byte in a value.
            if not isinstance(value, bytes) or checksum != _checksum(key, value):
                raise sqlite3.DatabaseError("a saved judgement does not match its checksum")
            return value.decode()

    def put(self, key: bytes, value: str) -> None:
        with self._explained():
            row = (key, value, _checksum(key, value.encode()))
            self._db.execute("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?)", row)

    def forget(self, key: bytes) -> None:
        with self._explained():
            self._db.execute("DELETE FROM judgements WHERE key = ?", (key,))

    def __len__(self) -> int:
        with self._explained():
            return int(self._db.execute("SELECT count(*) FROM judgements").fetchone()[0])

    def close(self) -> None:
        self._db.close()

    def _prepare(self) -> None:
        self._db.execute("BEGIN IMMEDIATE")
        if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self._db.execute(
                "CREATE TABLE judgements (key BLOB PRIMARY KEY, value TEXT, checksum BLOB) "
                "WITHOUT ROWID"
            )
        self._db.execute("COMMIT")
        if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database, not a checkpoint.")
        if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise SetupError(f"{self.path} was written by a newer airjudge. Upgrade to use it.")
        self._use_write_ahead_log()
        self._db.execute("PRAGMA synchronous = NORMAL")

    def _use_write_ahead_log(self) -> None:
        """Unlike other statements, this one does not wait for a run that starts beside us."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", error)
            raise SetupError(
                f"Cannot save judgements in {self.path}: {cause}. Check the disk's free space "
                "and the file's permissions. The same command then resumes."
            ) from error
        except sqlite3.DatabaseError as error:
            ours = self.path == default_path()
            fix = "Run: airjudge cache clear" if ours else "Name another checkpoint file."
            raise SetupError(
                f"{self.path} is damaged, or is not a file of judgements: {error}. {fix}"
            ) from error


def clear() -> None:
    """Delete the default cache, even a damaged one."""
    for ending in ("-wal", "-shm", ""):
        path = Path(f"{default_path()}{ending}")
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot delete {path}: {error.strerror}.") from error


def _checksum(key: bytes, value: bytes) -> bytes:
    return hashlib.blake2b(key + value, digest_size=8).digest()
