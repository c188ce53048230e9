"""The summary that a run ends on."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from airjudge.reports import summary
from airjudge.results import EvaluationResult

_WORST = 5
_BOLD, _RED, _GREEN, _YELLOW = 1, 31, 32, 33


def print_report(result: EvaluationResult, file: TextIO | None = None) -> None:
    """Print the summary to `file` or stdout, in colour if that is a terminal."""
    file = file or sys.stdout
    colour = file.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text = "".join(pieces(result, colour))
    # A legacy console must not lose the whole summary to one character that it lacks.
    encoding = getattr(file, "encoding", None) or "utf-8"
    file.write(text.encode(encoding, "replace").decode(encoding))
    file.flush()


def pieces(result: EvaluationResult, colour: bool = False) -> Iterator[str]:
    """The summary, a paragraph at a time."""

    def paint(text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    worst = []
    for index, sample in summary.worst_samples(result, _WORST):
        worst.append(f"  {summary.sample_title(sample, index)}")
        worst += (f"      {line}" for line in summary.findings(sample, result.meta))
    paragraphs: list[Iterable[str]] = [
        aligned(summary.score_table(result)),
        summary.claim_shares(result),
        summary.unscored(result),
        [paint("Worst samples", _BOLD), *worst] if worst else [],
        (paint(f"Warning: {line}", _YELLOW) for line in summary.weak_checks(result.meta)),
        (
            paint(f"Met: {sentence}", _GREEN) if met else paint(f"Missed: {sentence}", _RED)
            for _, met, sentence in summary.thresholds(result)
        ),
    ]
    yield paint(summary.headline(result), _BOLD) + "\n"
    for paragraph in paragraphs:
        if text := "\n".join(paragraph):
            yield f"\n{text}\n"


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table's lines: names to the left, the other columns to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
