"""A file or standard input, to open as often as needed."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from airjudge.errors import InputError


class Source:
    def __init__(self, path: str | os.PathLike[str], encoding: str) -> None:
        self.name = "standard input" if os.fspath(path) == "-" else os.fspath(path)
        self._path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (never raises)
        self.suffix = self._path.suffix.lower()
        self._encoding = encoding
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except LookupError:
            raise InputError(
                f"Unknown encoding {encoding!r}. Common ones are utf-8, cp1252 and utf-16."
            ) from None
        # A pipe can be read only once. It is kept in memory, so that no text is left on disk.
        self._piped: bytes | None = None
        with self._reporting_os_errors():
            if os.fspath(path) == "-":
                self._piped = sys.stdin.buffer.read()
            elif self._path.is_dir():
                raise InputError(f"Cannot read {self.name}: it is a folder.")
            elif self._path.is_file():
                self._version = self._current_version()
            else:
                self._piped = self._path.read_bytes()

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        if self._piped is not None:
            yield io.BytesIO(self._piped)
            return
        with self._reporting_os_errors(), self._path.open("rb") as file:
            if self._current_version() != self._version:
                raise InputError(f"{self.name} changed while it was being read. Run again.")
            yield file

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Every kind of line end reads as a line feed, inside quoted cells too."""
        is_utf8 = codecs.lookup(self._encoding).name == "utf-8"
        try:
            with self.binary() as file:
                yield io.TextIOWrapper(file, "utf-8-sig" if is_utf8 else self._encoding)
        except UnicodeError:
            raise self.wrong_encoding(self._first_undecodable_line()) from None

    def wrong_encoding(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line}: the text is not {self._encoding.upper()}. Save the file "
            "as UTF-8, or name its encoding with --encoding: cp1252 for Excel's plain CSV in "
            "Western languages, utf-16 for its Unicode Text and for PowerShell's output."
        )

    def _first_undecodable_line(self) -> int:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        line = 1
        with self.binary() as file:
            for data in file:
                try:
                    line += decoder.decode(data).count("\n")
                except UnicodeError:
                    break
        return line

    def _current_version(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    @contextmanager
    def _reporting_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror or error}.") from error
