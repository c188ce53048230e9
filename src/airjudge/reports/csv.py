"""One row for each sample, with rageval's columns."""

import re
from collections.abc import Iterable, Iterator

from airjudge.reports.text import printable
from airjudge.results import EvaluationResult

# Spreadsheets trim leading space, and some read the full-width signs as their ASCII twins.
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff]*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def to_csv(result: EvaluationResult) -> str:
    """RFC 4180 text: id, question, each metric, overall, then any reasoning. "" for no samples."""
    return "".join(pieces(result))


def pieces(result: EvaluationResult) -> Iterator[str]:
    """`to_csv`, a row at a time."""
    if not result.samples:
        return
    metrics = result.meta.metrics
    reasoned = [
        name
        for name in metrics
        if any(sample.reasoning and sample.reasoning.get(name) for sample in result.samples)
    ]
    header = ["id", "question", *metrics, "overall", *(f"{name}_reasoning" for name in reasoned)]
    yield _row(map(_text, header))
    for sample in result.samples:
        reasoning = sample.reasoning or {}
        yield _row(
            [
                _text(sample.id or ""),
                _text(sample.question),
                *(_number(sample.scores.get(name)) for name in metrics),
                _number(sample.overall),
                *(_text(reasoning.get(name, "")) for name in reasoned),
            ]
        )


def _row(cells: Iterable[str]) -> str:
    return ",".join(cells) + "\r\n"


def _number(score: float | None) -> str:
    return "" if score is None else f"{score:z.4f}"


def _text(text: str) -> str:
    cell = printable(text, multiline=True)
    if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
