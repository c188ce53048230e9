"""Gentrace's test runners and `addEval()`, with nothing sent anywhere."""

import inspect
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar, cast

from pydantic.alias_generators import to_camel
from pydantic_core import to_jsonable_python

from airjudge.datasets.loading import as_samples
from airjudge.errors import InputError
from airjudge.metrics.protocol import Metric
from airjudge.results import Detail, EvaluationResult, SampleResult, Step
from airjudge.runs.evaluation import evaluate
from airjudge.runs.record import Record, now
from airjudge.runs.scoring import check_names, checked_score, sample_result
from airjudge.samples import Sample

T = TypeVar("T")


@dataclass(frozen=True)
class LocalEvaluationDebug:
    resolved_prompt: str | None = None
    response: str | None = None
    final_classification: str | None = None
    logs: list[Any] | None = None
    error: Any = None


@dataclass(frozen=True)
class LocalEvaluation:
    """A score in 0..1 that the user's own code gave."""

    name: str
    value: float
    label: str | None = None
    debug: LocalEvaluationDebug | Mapping[str, Any] | None = None


class PipelineRun:
    """What happened when the user's pipeline ran on one test case.

    `answer` and `contexts` are what a judge will see in place of the case's own. Set them, or let
    steps do so: text that a step returns is the answer, a list of texts is the contexts, and a
    mapping gives its `answer` and `contexts`. The last step to give each wins.
    """

    def __init__(self) -> None:
        self.answer: str | None = None
        self.contexts: list[str] | None = None
        self.steps: list[Step] = []
        self.evaluations: dict[str, LocalEvaluation] = {}

    def add_eval(self, evaluation: LocalEvaluation | None = None, /, **fields: Any) -> None:
        """Takes a `LocalEvaluation`, or its fields: `name`, `value`, `label` and `debug`."""
        if evaluation is not None and fields:
            raise InputError("Give add_eval a LocalEvaluation or its fields, not both.")
        given = evaluation if isinstance(evaluation, LocalEvaluation) else None
        given = given or LocalEvaluation(**(cast(Any, evaluation) or fields))
        check_names([*self.evaluations, given.name])
        debug = (
            asdict(given.debug) if isinstance(given.debug, LocalEvaluationDebug) else given.debug
        )
        self.evaluations[given.name] = LocalEvaluation(
            given.name,
            checked_score(given.value, f"The value of {given.name}"),
            None if given.label is None else str(given.label),
            debug
            and {
                to_camel(k) if "_" in k else k: _plain(v) for k, v in debug.items() if v is not None
            },
        )

    def measure(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call `function`, plain or async, and record it as a step. Its error is raised again."""
        name = getattr(function, "__name__", type(function).__name__)
        inputs = _plain({"args": args, "kwargs": kwargs})
        started_at, started = now(), time.monotonic()

        def record(outputs: Any = None, error: Exception | None = None) -> None:
            elapsed = (time.monotonic() - started) * 1000
            said = None if error is None else f"{type(error).__name__}: {error}"
            self._add(Step(name, inputs, _plain(outputs), started_at, elapsed, said))

        async def awaited(pending: Awaitable[Any]) -> Any:
            try:
                outputs = await pending
            except Exception as error:
                record(error=error)
                raise
            record(outputs)
            return outputs

        try:
            outputs = function(*args, **kwargs)
        except Exception as error:
            record(error=error)
            raise
        if inspect.isawaitable(outputs):
            return cast(T, awaited(outputs))
        record(outputs)
        return outputs

    def checkpoint(self, inputs: Any = None, outputs: Any = None, name: str = "checkpoint") -> None:
        """Record a step that ran by other means."""
        self._add(Step(name, _plain(inputs), _plain(outputs), now(), 0.0))

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        match step.outputs:
            case str(answer):
                self.answer = answer
            case list(chunks) if all(isinstance(chunk, str) for chunk in chunks):
                self.contexts = chunks
            case dict(outputs):
                self.answer = outputs.get("answer", self.answer)
                self.contexts = outputs.get("contexts", self.contexts)


def get_test_runners(dataset: Any) -> list[tuple[PipelineRun, Sample]]:
    """A fresh run for each test case. A case needs only a question."""
    return [(PipelineRun(), case) for case in as_samples(dataset, require=("question",))]


def submit_test_runners(
    pairs: Iterable[tuple[PipelineRun, Sample]],
    metrics: Iterable[Metric] | None = None,
    *,
    thresholds: Mapping[str, float] | None = None,
    **options: Any,
) -> EvaluationResult:
    """One result, with the added evaluations beside `metrics`. With no metrics, no model loads.

    `options`, such as `provider`, are passed on to `evaluate`.
    """
    pairs, metrics = list(pairs), list(metrics or ())
    runs = [run for run, _ in pairs]
    samples = list(as_samples([_with_outputs(*pair) for pair in pairs], require=("question",)))
    judged = [metric.name for metric in metrics]
    added = list(dict.fromkeys(name for run in runs for name in run.evaluations))
    record = Record(judged + added, thresholds)
    judge: dict[str, Any] = {"provider": "none", "model": "none"}
    results = [sample_result(sample, {}, {}, {}) for sample in samples]
    if metrics:
        whole = [at for at, run in enumerate(runs) if not _broke(run)]
        result = evaluate([samples[at] for at in whole], metrics=metrics, **options)
        for at, scored in zip(whole, result.samples, strict=True):
            results[at] = scored
        kept = ("provider", "model", "judge", "user_calibration", "weak_checks")
        judge = {name: getattr(result.meta, name) for name in kept}
    for sample in samples:
        record.note(sample)
    merged = [_merge(r, run, judged, added) for r, run in zip(results, runs, strict=True)]
    return record.finish(merged, **judge)


def _with_outputs(run: PipelineRun, case: Sample) -> Sample:
    return replace(
        case,
        answer=case.answer if run.answer is None else run.answer,
        contexts=case.contexts if run.contexts is None else run.contexts,
    )


def _broke(run: PipelineRun) -> bool:
    return bool(run.steps and run.steps[-1].error)


def _merge(
    result: SampleResult, run: PipelineRun, judged: list[str], added: list[str]
) -> SampleResult:
    broken = Detail("failed", "The pipeline's last step raised an error.")
    absent = broken if _broke(run) else Detail("skipped", "The run added no such evaluation.")
    details = dict.fromkeys(judged, broken) | result.details | dict.fromkeys(added, absent)
    for name, given in run.evaluations.items():
        details[name] = Detail("scored", label=given.label, debug=cast(Any, given.debug))
    scores = result.scores | {name: given.value for name, given in run.evaluations.items()}
    return replace(result, scores=scores, details=details, steps=tuple(run.steps))


def _plain(value: Any) -> Any:
    """A copy that JSON can hold. Iterators are left unread: the caller still needs them."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Iterator):
        return repr(value)
    try:
        return to_jsonable_python(value, inf_nan_mode="null", fallback=repr)
    except ValueError:
        return repr(value)
