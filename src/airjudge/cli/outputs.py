"""The options that choose a command's reports, and the writing of them."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from airjudge.errors import InputError, SetupError
from airjudge.files import replacing, require_writable
from airjudge.reports.text import printable

if TYPE_CHECKING:
    from airjudge.results import EvaluationResult

# Each format is the module of its name in `airjudge.reports`.
_ENDINGS = {
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".xml": "junit",
    ".sarif": "sarif",
    ".sarif.json": "sarif",
    ".txt": "terminal",
}
_ALIASES = {"md": "markdown", "xml": "junit"}
STDOUT = Path("-")


@dataclass
class Outputs:
    """Where a run's reports go. Call `check` before the work and `write` after it."""

    paths: Sequence[Path] = ()
    format: str | None = None
    redact: bool = False
    open: bool = False
    _source: Path | None = field(default=None, init=False)

    def check(self, inputs: Iterable[Path]) -> None:
        """Raise for whatever would stop `write`. SARIF places its findings in the first input."""
        inputs = [path for path in inputs if path != STDOUT]
        targets = self._targets()
        require_separate([path for path, _ in targets], inputs)
        if self.open and not self._to_open():
            raise InputError("--open needs a file to open. Add -o report.html.")
        self._source = next(iter(inputs), None)

    def write(self, result: "EvaluationResult") -> None:
        """Write every report and print the summary. One that fails does not stop the others."""
        from airjudge.reports.redaction import redact
        from airjudge.reports.terminal import print_report

        if self.redact:
            result = redact(result)
        targets = [target for target in self._targets() if target != (STDOUT, "terminal")]
        problems = {}
        # Files first: they must survive a reader of stdout that has gone away.
        for path, kind in sorted(targets, key=lambda target: target[0] == STDOUT):
            try:
                write_text(path, self._pieces(result, kind), bom=kind == "csv")
            except SetupError as error:
                problems[path] = str(error)
        print_report(result, sys.stderr if STDOUT in dict(targets) else sys.stdout)
        for path, _ in targets:
            if path not in problems:
                announce(path)
        if self.open and (page := self._to_open()) and page not in problems:
            _show(page)
        if problems:
            raise SetupError("\n".join(problems.values()))

    def _targets(self) -> list[tuple[Path, str]]:
        chosen = self.format and _ALIASES.get(self.format, self.format)
        return choose_formats(self.paths, chosen, _ENDINGS)

    def _to_open(self) -> Path | None:
        files = {kind: path for path, kind in reversed(self._targets()) if path != STDOUT}
        return files.get("html") or next(reversed(files.values()), None)

    def _pieces(self, result: "EvaluationResult", kind: str) -> Iterable[str]:
        pieces: Callable[..., Iterable[str]] = import_module(f"airjudge.reports.{kind}").pieces
        return pieces(result, self._source) if kind == "sarif" else pieces(result)


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add -o, --format, --redact and --open, which reach `command` as `outputs`."""

    @click.option(
        "-o",
        "--output",
        "output_paths",
        multiple=True,
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Write a report: .csv, .json, .html, .md, .xml (JUnit) or .sarif. Repeatable.",
    )
    @click.option(
        "--format",
        "output_format",
        type=click.Choice([*dict.fromkeys(_ENDINGS.values()), *_ALIASES], case_sensitive=False),
        metavar="FORMAT",
        help="csv, json, html, markdown (md), junit (xml), sarif or terminal. "
        "Without -o, the report goes to stdout.",
    )
    @click.option("--redact", is_flag=True, help="Leave all sample text out of the reports.")
    @click.option("--open", "open_report", is_flag=True, help="Open the report when it is written.")
    @functools.wraps(command)
    def with_outputs(
        *args: Any,
        output_paths: Sequence[Path],
        output_format: str | None,
        redact: bool,
        open_report: bool,
        **kwargs: Any,
    ) -> Any:
        outputs = Outputs(output_paths, output_format, redact, open_report)
        return command(*args, outputs=outputs, **kwargs)

    return with_outputs


def choose_formats(
    paths: Sequence[Path], chosen: str | None, endings: Mapping[str, str]
) -> list[tuple[Path, str]]:
    """Each path with its format. `chosen` rules a lone path, and else those of unknown ending."""
    if chosen and len(paths) <= 1:
        return [(paths[0] if paths else STDOUT, chosen)]
    targets = []
    for path in paths:
        known = [ending for ending in endings if path.name.lower().endswith(ending)]
        kind = endings[max(known, key=len)] if known else chosen
        if kind is None:
            raise InputError(
                f"Cannot tell the format of {path}. "
                f"End its name in one of {', '.join(endings)}, or add --format."
            )
        targets.append((path, kind))
    return targets


def require_separate(paths: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Raise unless each path can be written without destroying an input or another output."""
    for index, path in enumerate(paths):
        try:
            if any(_same(path, other) for other in inputs):
                raise InputError(f"Cannot write {path}: it is an input of this command.")
            if any(_same(path, other) for other in paths[:index]):
                raise InputError(f"{path} is named twice as an output.")
            if path != STDOUT:
                require_writable(path)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def write_text(path: Path, pieces: Iterable[str], bom: bool = False) -> None:
    """Write UTF-8 with no newline translation. A file is replaced whole; stdout gets no BOM."""
    if path == STDOUT:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.buffer.flush()
        return
    encoding = "utf-8-sig" if bom else "utf-8"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        file.writelines(pieces)


def announce(path: Path) -> None:
    if path != STDOUT:
        click.echo(f"Wrote {printable(str(path))}", err=True)


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)  # sees through hard links, and letter case where disks ignore it
    return one.resolve() == other.resolve()


def _show(path: Path) -> None:
    import webbrowser

    if not webbrowser.open(path.resolve().as_uri()):
        click.echo(f"Found no browser to open {printable(str(path))} with.", err=True)
