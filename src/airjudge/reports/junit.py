"""JUnit XML that is red exactly when the run's exit status is."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from airjudge.reports import summary
from airjudge.reports.text import excerpt, printable
from airjudge.results import EvaluationResult, SampleResult

_Outcome = Literal["passed", "failure", "error", "skipped"]


class _Case(NamedTuple):
    name: str
    outcome: _Outcome
    text: str


def to_junit(result: EvaluationResult) -> str:
    """A test for each threshold, and a suite for each metric with a test for each sample."""
    return "".join(pieces(result))


def pieces(result: EvaluationResult) -> Iterator[str]:
    """`to_junit`, a test at a time."""
    gates = [
        _Case(printable(name), "passed" if met else "failure", sentence)
        for name, met, sentence in summary.thresholds(result)
    ]
    # Totals stand before the tests. Counting apart saves holding every test in memory.
    gate_totals = Counter(gate.outcome for gate in gates)
    totals = {
        name: Counter(_outcome(result, s, name) for s in result.samples if name in s.details)
        for name in result.meta.metrics
    }
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<testsuites name="airjudge" {_counts(sum(totals.values(), gate_totals))}'
    yield f' time="{result.meta.duration_ms / 1000:.3f}">\n'
    if gates:
        yield from _suite("airjudge.thresholds", gate_totals, gates)
    for name in result.meta.metrics:
        yield from _suite(f"airjudge.metrics.{name}", totals[name], _cases(result, name))
    yield "</testsuites>\n"


def _outcome(result: EvaluationResult, sample: SampleResult, metric: str) -> _Outcome:
    status = sample.details[metric].status
    if status != "scored":
        return "error" if status == "failed" else "skipped"
    # Thresholds are on means: a low sample fails only where it helped to sink one.
    missed = result.threshold_failures.get(metric)
    sunk = missed and result.scores[metric] < missed.threshold > sample.scores[metric]
    return "failure" if sunk else "passed"


def _cases(result: EvaluationResult, metric: str) -> Iterator[_Case]:
    seen: Counter[str] = Counter()
    for index, sample in enumerate(result.samples):
        name = summary.sample_title(sample, index)
        seen[name] += 1
        if seen[name] > 1:  # CI systems merge tests of one name
            name += f" (#{index + 1})"
        if (detail := sample.details.get(metric)) is None:
            continue
        if detail.status == "scored":
            text = summary.explanation(sample, metric)
        else:
            text = excerpt(detail.reason or detail.status, 1000)
        yield _Case(name, _outcome(result, sample, metric), text)


def _suite(name: str, totals: Counter[_Outcome], cases: Iterable[_Case]) -> Iterator[str]:
    suite = html.escape(printable(name))
    yield f'  <testsuite name="{suite}" {_counts(totals)} time="0">\n'
    for case in cases:
        # Jenkins and GitLab attach any file that a test's output names in [[ATTACHMENT|path]].
        text = html.escape(case.text).replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
        if case.outcome == "passed":
            body = f"<system-out>{text}</system-out>"
        else:
            message = text.partition("\n")[0]
            body = f'<{case.outcome} message="{message}">{text}</{case.outcome}>'
        opening = f'<testcase classname="{suite}" name="{html.escape(case.name)}" time="0">'
        yield f"    {opening}{body}</testcase>\n"
    yield "  </testsuite>\n"


def _counts(totals: Counter[_Outcome]) -> str:
    return (
        f'tests="{totals.total()}" failures="{totals["failure"]}" '
        f'errors="{totals["error"]}" skipped="{totals["skipped"]}"'
    )
