"""A summary that fits in a pull request comment."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from airjudge.reports import summary
from airjudge.reports.text import excerpt, printable
from airjudge.results import EvaluationResult, SampleResult

_WORST = 10
_ROWS = 100

# Inline markup, GitHub's bare links and emoji, and what opens a block at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#{}]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def to_markdown(result: EvaluationResult) -> str:
    """GitHub-flavoured Markdown: the scores, the thresholds and the worst samples."""
    return "".join(pieces(result))


def pieces(result: EvaluationResult) -> Iterator[str]:
    """`to_markdown`, a block at a time."""
    yield f"# airjudge report\n\n{escape(summary.headline(result))}.\n"
    for warning in summary.weak_checks(result.meta):
        yield f"\n> **Warning:** {escape(warning)}\n"
    yield table(summary.score_table(result))
    yield bullets(summary.claim_shares(result))
    gates = summary.thresholds(result)
    sections = {
        "Thresholds": bullets(f"{'Met' if met else 'Missed'}: {text}" for _, met, text in gates),
        "Not scored": bullets(summary.unscored(result)),
        "Worst samples": "".join(_worst(result)),
        "Samples": _samples(result),
        "Judge": _judge(result),
    }
    yield from (f"\n## {title}\n{body}" for title, body in sections.items() if body)


def escape(line: str) -> str:
    """A printable line as Markdown that shows just that text."""
    text = _MARKUP.sub(r"\\\g<0>", html.escape(line.strip(), quote=False))
    # No escape stops GitHub from notifying an @name; an invisible word joiner does.
    return _LIST_NUMBER.sub(r"\1\\\2", text).replace("@", "@&#8288;")


def table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The first row is the header. Columns after `text_columns` hold numbers."""
    header, *body = ([escape(cell) for cell in row] for row in rows)
    rule = ["---" if column < text_columns else "--:" for column in range(len(header))]
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def bullets(lines: Iterable[str]) -> str:
    items = "".join(f"- {escape(line)}\n" for line in lines)
    return items and f"\n{items}"


def _worst(result: EvaluationResult) -> Iterator[str]:
    for index, sample in summary.worst_samples(result, _WORST):
        yield f"\n### {escape(summary.sample_title(sample, index))}\n"
        yield bullets(summary.findings(sample, result.meta))


def _samples(result: EvaluationResult) -> str:
    if not result.samples:
        return ""
    metrics = result.meta.metrics
    rows = [["id", "question", *map(printable, metrics), "overall"]]
    for index, sample in enumerate(result.samples[:_ROWS]):
        name, question = summary.sample_name(sample, index), excerpt(sample.question, 80)
        scores = (_cell(sample, metric) for metric in metrics)
        rows.append([name, question, *scores, summary.number(sample.overall, 2)])
    text = table(rows, text_columns=2)
    if len(result.samples) > _ROWS:
        text += f"\nThe first {_ROWS} of {len(result.samples):,}. CSV, JSON and HTML have all.\n"
    return text


def _cell(sample: SampleResult, metric: str) -> str:
    detail = sample.details.get(metric)
    if detail and detail.status != "scored":
        return detail.status
    return summary.number(sample.scores.get(metric), 2)


def _judge(result: EvaluationResult) -> str:
    meta = result.meta
    figures = ", ".join(f"{name} {auroc:.2f}" for name, auroc in summary.agreement(meta).items())
    lines = [
        f"Model: {meta.model or 'none'} ({meta.provider})",
        f"Agreement with people (AUROC; 0.50 is chance): {figures or 'not measured'}",
        f"Started {meta.started_at}, with airjudge {meta.airjudge_version}",
    ]
    return bullets(map(printable, lines))
