"""`airjudge compare`"""

import sys
from pathlib import Path

import click

from airjudge.analysis.compare import TOLERANCE, compare
from airjudge.analysis.intervals import CONFIDENCE
from airjudge.cli.outputs import STDOUT, announce, choose_formats, require_separate, write_text

_ENDINGS = {".txt": "text", ".md": "markdown", ".json": "json"}
_ALIASES = {"md": "markdown", "terminal": "text"}


@click.command("compare")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit 1 if an interval shows a drop, or 3 if lost scores could hide one.",
)
@click.option(
    "--allow-different-judges",
    is_flag=True,
    help="Compare even if the judge, its prompts or its calibration differ.",
)
@click.option(
    "--confidence",
    type=float,
    metavar="LEVEL",
    default=CONFIDENCE,
    show_default=True,
    help="The level of the intervals.",
)
@click.option(
    "--tolerance",
    type=float,
    metavar="DROP",
    default=TOLERANCE,
    show_default=True,
    help="A drop up to this size is no regression.",
)
@click.option(
    "-o",
    "--output",
    "paths",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Write the comparison: .txt, .md or .json. Repeatable.",
)
@click.option(
    "--format",
    "chosen",
    type=click.Choice([*_ENDINGS.values(), *_ALIASES], case_sensitive=False),
    metavar="FORMAT",
    help="text, markdown (md) or json. Without -o, it goes to stdout.",
)
@click.option("--redact", is_flag=True, help="Leave all sample text out.")
def command(
    old: Path,
    new: Path,
    fail_on_regression: bool,
    allow_different_judges: bool,
    confidence: float,
    tolerance: float,
    paths: tuple[Path, ...],
    chosen: str | None,
    redact: bool,
) -> None:
    """Show how each metric changed from the saved result OLD to NEW."""
    from airjudge.reports.comparison import as_json, as_markdown, as_text
    from airjudge.reports.json import load_result
    from airjudge.reports.redaction import redact_comparison

    targets = dict(choose_formats(paths, chosen and _ALIASES.get(chosen, chosen), _ENDINGS))
    require_separate(paths, [old, new])
    comparison = compare(
        load_result(old),
        load_result(new),
        allow_different_judges=allow_different_judges,
        confidence=confidence,
        tolerance=tolerance,
    )
    if redact:
        comparison = redact_comparison(comparison)
    writers = {"text": as_text, "markdown": as_markdown, "json": as_json}
    targets.setdefault(STDOUT, "text")
    for path, kind in targets.items():
        write_text(path, [writers[kind](comparison)])
        announce(path)
    if fail_on_regression and (comparison.regressed or comparison.incomplete):
        sys.exit(1 if comparison.regressed else 3)
