"""A comparison of two runs as text, Markdown or JSON."""

from collections.abc import Iterator

from airjudge.analysis.compare import Comparison, Regression
from airjudge.reports import markdown
from airjudge.reports.records import dumps, plain
from airjudge.reports.summary import NOTHING, number
from airjudge.reports.terminal import aligned
from airjudge.reports.text import counted, excerpt, printable

FORMAT_VERSION = 1
_CLAIMS = 3


def as_text(comparison: Comparison) -> str:
    drops = []
    for regression in comparison.regressions:
        drops.append(f"  {_drop(regression)}")
        drops += (f"      {claim}" for claim in _claims(regression))
    paragraphs = [
        [_headline(comparison)],
        aligned(_table(comparison)),
        _notes(comparison),
        ["Largest drops", *drops] if drops else [],
        [_conclusion(comparison)],
    ]
    return "\n\n".join(filter(None, map("\n".join, paragraphs))) + "\n"


def as_markdown(comparison: Comparison) -> str:
    text = f"# airjudge comparison\n\n**{markdown.escape(_conclusion(comparison))}**\n\n"
    text += f"{markdown.escape(_headline(comparison))}.\n"
    text += markdown.table(_table(comparison)) + markdown.bullets(_notes(comparison))
    if comparison.regressions:
        text += "\n## Largest drops\n\n"
    for regression in comparison.regressions:
        text += f"- {markdown.escape(_drop(regression))}\n"
        text += "".join(f"    - {markdown.escape(claim)}\n" for claim in _claims(regression))
    return text


def as_json(comparison: Comparison) -> str:
    data = {
        "comparisonVersion": FORMAT_VERSION,
        "regressed": comparison.regressed,
        "incomplete": comparison.incomplete,
        **plain(comparison),
    }
    return dumps(data, indent=2) + "\n"


def _headline(comparison: Comparison) -> str:
    unpaired = {"old": comparison.only_in_old, "new": comparison.only_in_new}
    alone = (f"{count:,} only in the {run} run" for run, count in unpaired.items() if count)
    return ", ".join([f"{counted(comparison.paired, 'sample')} paired", *alone])


def _table(comparison: Comparison) -> list[list[str]]:
    level = f"{comparison.confidence * 100:g}% interval"
    rows = [["metric", "old", "new", "change", level, "pairs", "verdict"]]
    for name, change in comparison.metrics.items():
        interval = change.interval
        rows.append(
            [
                printable(name),
                number(change.old),
                number(change.new),
                NOTHING if change.difference is None else f"{change.difference:+z.3f}",
                f"{interval.low:+z.3f} to {interval.high:+z.3f}" if interval else NOTHING,
                f"{change.pairs:,}",
                change.verdict,
            ]
        )
    return rows


def _notes(comparison: Comparison) -> Iterator[str]:
    if differences := comparison.judge_differences:
        yield f"Warning: these runs differ in their {' and '.join(differences)}."
    if comparison.reworded:
        yield f"Warning: the question changed under {counted(comparison.reworded, 'id')}."
    for name, change in comparison.metrics.items():
        lost = {"failed": change.newly_failed, "skipped or missing": change.newly_unscored}
        for how, count in lost.items():
            if count:
                yield f"{printable(name)} lost {counted(count, 'score')}: {how} in the new run."


def _drop(regression: Regression) -> str:
    name = excerpt(regression.id or "", 80) or f"#{regression.row}"
    question = f": {excerpt(regression.question, 120)}" if regression.question else ""
    scores = f"{regression.old:.2f} to {regression.new:.2f}"
    return f"{printable(regression.metric)} {scores} on {name}{question}"


def _claims(regression: Regression) -> Iterator[str]:
    claims = regression.unsupported_claims
    yield from (f"unsupported: {excerpt(claim)}" for claim in claims[:_CLAIMS])
    if len(claims) > _CLAIMS:
        yield counted(len(claims) - _CLAIMS, "more unsupported claim")


def _conclusion(comparison: Comparison) -> str:
    sentences = []
    if comparison.regressed:
        sentences.append(f"Regressed: {', '.join(comparison.regressed)}.")
    if comparison.incomplete:
        sentences.append(
            f"Lost scores could hide a regression: {', '.join(comparison.incomplete)}."
        )
    return printable(" ".join(sentences)) or "No regression shown."
