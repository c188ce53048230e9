"""Assertions for test suites. A failure shows the unsupported claims."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

from airjudge.errors import ThresholdError
from airjudge.metrics.builtin import BUILT_IN
from airjudge.metrics.protocol import Metric
from airjudge.providers.protocol import LlmProvider
from airjudge.reports.terminal import print_report
from airjudge.results import EvaluationResult
from airjudge.runs.evaluation import evaluate


def assert_score(
    sample: Any,
    metric: Metric,
    at_least: float,
    provider: LlmProvider | None = None,
    **options: Any,
) -> float:
    """Fail unless one sample scores `at_least`. A skipped or failed score does not pass."""
    __tracebackhide__ = True
    result = assert_thresholds([sample], {metric.name: at_least}, provider, [metric], **options)
    return result.scores[metric.name]


def assert_thresholds(
    dataset: Any,
    thresholds: Mapping[str, float],
    provider: LlmProvider | None = None,
    metrics: Iterable[Metric] | None = None,
    **options: Any,
) -> EvaluationResult:
    """Fail unless each mean meets its threshold. By default, only those metrics are judged."""
    __tracebackhide__ = True
    if metrics is None and thresholds and set(thresholds) <= set(BUILT_IN):
        metrics = [metric for name, metric in BUILT_IN.items() if name in thresholds]
    try:
        return evaluate(dataset, provider, metrics, thresholds=thresholds, **options)
    except ThresholdError as error:
        summary = io.StringIO()
        print_report(error.result, summary)
        raise AssertionError(f"{error}\n\n{summary.getvalue()}") from None
