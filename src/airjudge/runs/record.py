"""The record of a run: when it ran, on what data, against which thresholds."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from airjudge.errors import InputError, ThresholdError
from airjudge.results import EvaluationResult, Meta, SampleResult
from airjudge.runs.scoring import check_names, checked_score
from airjudge.samples import Sample
from airjudge.version import __version__


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Record:
    """Made before any judging, so that a wrong name or threshold is refused first."""

    def __init__(self, metrics: Sequence[str], thresholds: Mapping[str, float] | None) -> None:
        check_names(metrics)
        self._metrics = list(metrics)
        self._thresholds = {}
        for name, least in (thresholds or {}).items():
            if name not in (*metrics, "overall"):
                raise InputError(
                    f"There is a threshold on {name!r}, but this run's metrics are: "
                    f"{', '.join(metrics)}, overall."
                )
            self._thresholds[name] = checked_score(least, f"The threshold on {name}")
        self._dataset = hashlib.sha256()
        self._started_at, self._started = now(), time.monotonic()

    def note(self, s: Sample) -> None:
        fields = (s.id, s.question, s.answer, list(s.contexts), s.ground_truth)
        self._dataset.update(json.dumps(fields).encode())

    def finish(self, samples: list[SampleResult], **judge: Any) -> EvaluationResult:
        """Raises `ThresholdError`, which holds the result, if a threshold was missed."""
        meta = Meta(
            total_samples=len(samples),
            metrics=self._metrics,
            started_at=self._started_at,
            completed_at=now(),
            duration_ms=round((time.monotonic() - self._started) * 1000),
            airjudge_version=__version__,
            dataset_sha256=self._dataset.hexdigest(),
            thresholds=self._thresholds,
            **judge,
        )
        result = EvaluationResult(samples, meta)
        if result.threshold_failures:
            raise ThresholdError(result.threshold_failures, result)
        return result
