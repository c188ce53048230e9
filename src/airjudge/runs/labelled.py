"""`agreement`: a judge on samples that people have labelled."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from airjudge.analysis.agreement import Agreement, Judged, MetricAgreement, fit_curve, measure
from airjudge.analysis.calibration import Calibration, identify
from airjudge.datasets.loading import as_samples
from airjudge.errors import InputError
from airjudge.metrics.baseline import chunk_overlap, word_overlap
from airjudge.metrics.builtin import BUILT_IN
from airjudge.metrics.protocol import Metric, required_fields
from airjudge.providers.protocol import LlmProvider
from airjudge.results import SampleResult
from airjudge.runs.evaluation import evaluate
from airjudge.samples import Sample

_Pairs = Sequence[tuple[Sample, SampleResult]]


def agreement(
    *datasets: Any,
    provider: LlmProvider | None = None,
    metrics: Iterable[Metric] | None = None,
    by: str | None = None,
    fit: bool = False,
    **options: Any,
) -> Agreement:
    """Measure a judge against the `labels` of each dataset.

    Args:
        datasets: Each is whatever `evaluate` takes.
        provider: The judge. Omitted: the default local judge.
        metrics: The metrics to measure, where labelled. Omitted: the built-in ones.
        by: A key of `metadata`, such as "language", whose values are also measured apart.
        fit: Also fit a calibration to the labels, and cross-validate it.
        options: Passed on to `evaluate`.
    """
    if fit and options.get("calibration"):
        raise InputError("A calibration is fitted on the judge's own scores, not on another's.")
    jobs = list(_jobs(datasets, BUILT_IN.values() if metrics is None else list(metrics)))
    if not jobs:
        raise InputError("Name at least one dataset with labels.")
    measured: list[MetricAgreement] = []
    pooled: dict[str, list[Judged]] = defaultdict(list)
    report, before, total = options.pop("on_progress", None), 0, sum(len(job[2]) for job in jobs)
    for dataset, metric, samples in jobs:
        progress = (lambda done, _, before=before: report(before + done, total)) if report else None
        result = evaluate(samples, provider, [metric], on_progress=progress, **options)
        before += len(samples)
        pairs = list(zip(samples, result.samples, strict=True))
        measured += _parts(dataset, metric.name, pairs, by)
        pooled[metric.name] += _rows(metric.name, pairs)
    if not fit:
        return Agreement(result.meta.model, measured)
    fits = {name: fit_curve(name, rows) for name, rows in pooled.items()}
    judge = identify(result.meta.model, result.meta.judge)
    calibration = Calibration(judge, {name: curve for name, (curve, _) in fits.items()})
    gains = {name: gain for name, (_, gain) in fits.items()}
    return Agreement(result.meta.model, measured, calibration, gains)


def _jobs(
    datasets: Sequence[Any], metrics: Iterable[Metric]
) -> Iterator[tuple[str, Metric, list[Sample]]]:
    for number, dataset in enumerate(datasets, 1):
        checked = as_samples(dataset, require=("question",))
        name = Path(getattr(checked, "name", f"dataset {number}")).stem
        samples = list(checked)
        labelled = {label for sample in samples for label in sample.labels}
        chosen = [metric for metric in metrics if metric.name in labelled]
        if not chosen:
            raise InputError(
                f"{name} has no labels for {', '.join(metric.name for metric in metrics)}. "
                'Give each row `"labels": {"faithfulness": 1}`, or a column `labels.faithfulness`.'
            )
        if not isinstance(checked, list):
            checked.require(required_fields(chosen))
        for metric in chosen:
            yield name, metric, [sample for sample in samples if metric.name in sample.labels]


def _parts(dataset: str, metric: str, pairs: _Pairs, by: str | None) -> Iterator[MetricAgreement]:
    parts: dict[str | None, list[tuple[Sample, SampleResult]]] = {None: list(pairs)}
    for sample, result in pairs:
        if by in sample.metadata:
            parts.setdefault(f"{by}={sample.metadata[by]}", []).append((sample, result))
    for part in sorted(parts, key=lambda part: part or ""):
        rows = list(_rows(metric, parts[part]))
        yield measure(dataset, metric, part, rows, len(parts[part]) - len(rows))
    if metric == "contextPrecision" and (chunks := list(_chunk_rows(pairs))):
        yield measure(dataset, metric, "by chunk", chunks, 0)


def _rows(metric: str, pairs: _Pairs) -> Iterator[Judged]:
    for number, (sample, result) in enumerate(pairs, 1):
        if metric in result.scores:
            label, score = sample.labels[metric], result.scores[metric]
            yield Judged(*_names(sample, number), label, score, word_overlap(metric, sample))


def _chunk_rows(pairs: _Pairs) -> Iterator[Judged]:
    for number, (sample, result) in enumerate(pairs, 1):
        labels = sample.metadata.get("chunkLabels")
        verdicts = result.details["contextPrecision"].evidence
        if isinstance(labels, list) and len(labels) == len(verdicts) and set(labels) <= {0, 1}:
            for label, verdict, chunk in zip(labels, verdicts, sample.contexts, strict=True):
                baseline = chunk_overlap(sample.question, chunk)
                yield Judged(*_names(sample, number), label, verdict.probability, baseline)


def _names(sample: Sample, number: int) -> tuple[str, str, str]:
    group = sample.metadata.get("group", sample.question)
    return sample.id or f"#{number}", sample.question, str(group)
