"""`evaluate`: a dataset through metrics, to a result."""

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import Any

from airjudge.analysis.calibration import Calibration
from airjudge.datasets.loading import as_samples
from airjudge.errors import InputError
from airjudge.metrics.builtin import BUILT_IN
from airjudge.metrics.protocol import Metric, kind_of, required_fields
from airjudge.providers.protocol import LlmProvider, LocalJudge
from airjudge.results import EvaluationResult, SampleResult
from airjudge.runs.blocking import blocking
from airjudge.runs.cache import Cache
from airjudge.runs.judging import RunJudge
from airjudge.runs.record import Record
from airjudge.runs.scoring import Scorer
from airjudge.samples import Sample


async def aevaluate(
    dataset: Any,
    provider: LlmProvider | None = None,
    metrics: Iterable[Metric] | None = None,
    *,
    include_reasoning: bool = False,
    thresholds: Mapping[str, float] | None = None,
    on_progress: Callable[[int, int], object] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cache: bool = True,
    concurrency: int = 5,
    calibration: Calibration | str | os.PathLike[str] | None = None,
    allow_weak_judge: bool = False,
) -> EvaluationResult:
    """Score each sample of `dataset` on each metric.

    Args:
        dataset: A file's path, a DataFrame, or any iterable of mappings or samples.
        provider: The judge. Omitted: the default local judge.
        metrics: Omitted: the five built-in metrics.
        include_reasoning: Add text that explains each score.
        thresholds: The least mean of a metric, or of `overall`. A miss raises `ThresholdError`.
        on_progress: Called with the number of samples done, and their total.
        checkpoint: A file that saves every judgement, in place of the default cache.
        cache: Whether a local judge uses the default cache, which holds no text.
        concurrency: The most calls in flight to a provider that is not local.
        calibration: One fitted by `agreement`, or the path of its file.
        allow_weak_judge: Go on with a judge that fails its built-in checks, and record that.
    """
    metrics = list(BUILT_IN.values()) if metrics is None else _checked(list(metrics))
    if not isinstance(concurrency, int) or concurrency < 1:
        raise InputError("concurrency must be a whole number, at least 1.")
    record = Record([metric.name for metric in metrics], thresholds)
    samples = as_samples(dataset, require=required_fields(metrics))
    if isinstance(calibration, str | os.PathLike):
        calibration = Calibration.load(calibration)

    async with AsyncExitStack() as stack:
        if provider is None:
            from airjudge.providers.llamacpp import LlamaCppProvider

            provider = stack.enter_context(LlamaCppProvider())
        elif not isinstance(provider, LlmProvider):
            raise InputError("A provider needs a `name`, a `model` and `async complete(prompt)`.")
        local = provider if isinstance(provider, LocalJudge) else None
        if calibration:
            calibration.require_judge(provider.model, local.describe() if local else None)
        if checkpoint:
            saved = Cache(Path(checkpoint))
        else:  # Only a local judge can say all that decides its replies.
            saved = Cache.default() if cache and local else Cache(None)
        stack.enter_context(closing(saved))
        calls = local.capacity() if local else concurrency
        judge = RunJudge(
            provider, saved, calls=calls, keep_text=bool(checkpoint), allow_weak=allow_weak_judge
        )
        stack.push_async_callback(judge.stop)
        for kind in dict.fromkeys(filter(None, map(kind_of, metrics))) if len(samples) else ():
            await judge.require(
                kind, [metric.name for metric in metrics if kind_of(metric) == kind]
            )
        thread = ThreadPoolExecutor(1)
        stack.callback(thread.shutdown, wait=False, cancel_futures=True)
        scorer = Scorer(metrics, judge, include_reasoning, thread)
        results = await _score_all(samples, scorer, record, calls, on_progress)
        return record.finish(
            [calibration.apply(result) for result in results] if calibration else results,
            provider=str(provider.name),
            model=str(provider.model),
            judge=local.describe() if local else None,
            user_calibration=calibration.digest if calibration else None,
            weak_checks=judge.weak_checks,
        )


evaluate = blocking(aevaluate)


def _checked(metrics: list[Any]) -> list[Metric]:
    if not metrics:
        raise InputError("No metrics were given. Leave the argument out for the built-in five.")
    for metric in metrics:
        if isinstance(metric, type):
            raise InputError(f"The metric {metric.__name__} is a class. Pass {metric.__name__}().")
        if not hasattr(metric, "name") or not callable(getattr(metric, "score", None)):
            raise InputError(f"{metric!r} is not a metric: one has a `name` and a `score` method.")
    return metrics


async def _score_all(
    samples: Any,
    scorer: Scorer,
    record: Record,
    width: int,
    on_progress: Callable[[int, int], object] | None,
) -> list[SampleResult]:
    """Samples stream through, `width` at a time; only their results are kept."""
    stream = enumerate(samples)
    results: dict[int, SampleResult] = {}

    async def lane() -> None:
        sample: Sample
        for index, sample in stream:
            record.note(sample)
            results[index] = await scorer(sample)
            if on_progress:
                on_progress(len(results), len(samples))

    lanes = [asyncio.create_task(lane()) for _ in range(min(width, len(samples)))]
    try:
        await asyncio.gather(*lanes)
    finally:
        for task in lanes:
            task.cancel()
    return [results[index] for index in range(len(results))]
