"""Helpers for tests that start real processes."""

import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

AIRJUDGE = [sys.executable, "-m", "airjudge"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition):
    """The deadline only ends a hang; it is no measure of speed."""
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(*command, **options):
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def saved(path):
    """How many judgements a cache holds, while a run may be writing it."""
    try:
        with closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as db:
            return db.execute("SELECT count(*) FROM judgements").fetchone()[0]
    except sqlite3.Error:
        return 0
