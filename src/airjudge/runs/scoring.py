"""One sample through its metrics. A metric's exception is that score's failure."""

import asyncio
import inspect
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from airjudge.errors import AirjudgeError, InputError, SetupError
from airjudge.metrics.protocol import Metric, MetricOutput
from airjudge.results import Detail, SampleResult
from airjudge.runs.judging import MetricProvider, RunJudge, SampleBatch
from airjudge.samples import Sample

_CSV_COLUMNS = ("id", "question", "overall")


def check_names(names: Sequence[object]) -> None:
    """Each name becomes a column of the CSV, which a spreadsheet reads without regard to case."""
    seen = set()
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A metric's name must be text and not blank, but one is {name!r}.")
        folded = name.strip().casefold()
        if folded in _CSV_COLUMNS or folded.endswith("_reasoning"):
            raise InputError(f"A metric cannot be named {name!r}: the CSV has such a column.")
        if folded in seen:
            raise InputError(f"Two metrics are named {name!r}. Each name must be unique.")
        seen.add(folded)


def checked_score(value: object, owner: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        given = value if isinstance(value, Real | None) else f"a {type(value).__name__}"
        raise InputError(f"{owner} must be a finite number from 0 to 1, but is {given}.")
    return abs(float(value))


def sample_result(
    sample: Sample, scores: dict[str, float], details: dict[str, Detail], reasoning: dict[str, str]
) -> SampleResult:
    return SampleResult(
        question=sample.question,
        scores=scores,
        details=details,
        id=sample.id,
        answer=sample.answer,
        ground_truth=sample.ground_truth,
        reasoning=reasoning or None,
        tenant_id=sample.tenant_id,
        metadata=sample.metadata or None,
    )


@dataclass(frozen=True)
class Scorer:
    metrics: Sequence[Metric]
    judge: RunJudge
    include_reasoning: bool
    thread: Executor
    """Where plain metrics run, so that one may block on `asyncio.run(provider.complete(...))`."""

    async def __call__(self, sample: Sample) -> SampleResult:
        batch = SampleBatch(self.judge)
        outcomes = await asyncio.gather(*(self._outcome(m, sample, batch) for m in self.metrics))
        scores, details, reasoning = {}, {}, {}
        for metric, (output, detail) in zip(self.metrics, outcomes, strict=True):
            details[metric.name] = detail
            if output.score is not None:
                scores[metric.name] = output.score
            if self.include_reasoning and output.reasoning:
                reasoning[metric.name] = output.reasoning
        return sample_result(sample, scores, details, reasoning)

    async def _outcome(
        self, metric: Metric, sample: Sample, batch: SampleBatch
    ) -> tuple[MetricOutput, Detail]:
        provider = MetricProvider(batch, metric.name)
        score: Any = partial(metric.score, sample, provider, self.include_reasoning)
        try:
            if inspect.iscoroutinefunction(metric.score):
                given = score()
            else:
                given = await self.judge.loop.run_in_executor(self.thread, score)
            output = _as_output(await given if inspect.isawaitable(given) else given, metric.name)
        except SetupError:
            raise
        except Exception as error:
            self.judge.forget(provider.used)
            ours = isinstance(error, AirjudgeError)
            reason = str(error) if ours else f"{type(error).__name__}: {error}"
            return MetricOutput(), Detail("failed", reason)
        if output.skipped:
            reason = output.reasoning or "The metric does not apply to this sample."
            return MetricOutput(), Detail("skipped", reason, output.label)
        claims = [evidence.unsupported for evidence in output.evidence if evidence.claim]
        unsupported = sum(claims) if claims else None
        return output, Detail("scored", None, output.label, output.evidence, unsupported)


def _as_output(given: Any, name: str) -> MetricOutput:
    """Takes a `MetricOutput`, a mapping of its fields, a parsed reply or a bare number."""
    if isinstance(given, Mapping):
        given = MetricOutput(**given)
    skipped = bool(getattr(given, "skipped", False))
    reasoning, label = getattr(given, "reasoning", None), getattr(given, "label", None)
    return MetricOutput(
        None if skipped else checked_score(getattr(given, "score", given), f"The score of {name}"),
        None if reasoning is None else str(reasoning),
        skipped,
        None if label is None else str(label),
        tuple(getattr(given, "evidence", ())),
    )
