"""What a run produces. Field names are snake_case here and camelCase in files."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

Status = Literal["scored", "skipped", "failed"]

UNSUPPORTED_BELOW = 0.5
"""A claim whose probability is under this counts as unsupported."""


@dataclass(frozen=True, slots=True)
class Source:
    """A place in a sample's contexts: `text`, with a little of what stands around it."""

    chunk: int
    """Counted from 1."""
    text: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One verdict behind a score: on a claim, or (with no `claim`) on the chunk of `source`."""

    probability: float
    claim: str | None = None
    start: int | None = None
    end: int | None = None
    """The claim's span in the answer, or in the ground truth for contextRecall, in code points."""
    source: Source | None = None
    """For a claim, the closest context sentence. For a chunk, its opening."""

    @property
    def unsupported(self) -> bool:
        return self.claim is not None and self.probability < UNSUPPORTED_BELOW


@dataclass(frozen=True, slots=True)
class Detail:
    """How one metric ended on one sample."""

    status: Status
    reason: str | None = None
    """Why it was skipped or failed."""
    label: str | None = None
    evidence: tuple[Evidence, ...] = ()
    unsupported_claims: int | None = None
    """None where the metric judged no claims."""
    debug: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One recorded step of a `PipelineRun`."""

    name: str
    inputs: Any
    outputs: Any
    started_at: str
    duration_ms: float
    error: str | None = None


@dataclass(frozen=True, slots=True)
class SampleResult:
    """One sample's scores. `scores` has only what was scored; `details` has every metric."""

    question: str
    scores: dict[str, float]
    details: dict[str, Detail]
    id: str | None = None
    answer: str | None = None
    ground_truth: str | None = None
    reasoning: dict[str, str] | None = None
    tenant_id: str | None = None
    metadata: dict[str, Any] | None = None
    steps: tuple[Step, ...] = ()

    @property
    def overall(self) -> float | None:
        return math.fsum(self.scores.values()) / len(self.scores) if self.scores else None


@dataclass(frozen=True, slots=True)
class Stats:
    """One metric's scores over a run. `stddev` is the population's."""

    mean: float
    min: float
    max: float
    stddev: float
    count: int


@dataclass(frozen=True, slots=True)
class Counts:
    """How one metric ended over a run."""

    scored: int
    skipped: int
    failed: int
    with_unsupported_claims: int | None = None
    """Samples with at least one unsupported claim; None where the metric judged no claims."""


@dataclass(frozen=True, slots=True)
class JudgeInfo:
    """Which local judge ran, and how."""

    sha256: str
    quantization: str
    engine: str
    """The version of llama-cpp-python, which fixes that of llama.cpp."""
    prompts: str
    """A digest of the wording of the checks."""
    calibration: str
    """A digest of the constants that turn verdicts into probabilities."""
    device: str | None
    """Where the weights were placed. None if every judgement came from the cache."""
    settings: dict[str, int]
    agreement: dict[str, float]
    """Published AUROC against people's labels, by `metric-dataset`. Empty if not measured."""


@dataclass(frozen=True, slots=True)
class Meta:
    """What ran. The first seven fields are rageval's."""

    total_samples: int
    metrics: list[str]
    provider: str
    model: str
    started_at: str
    completed_at: str
    duration_ms: int
    airjudge_version: str
    dataset_sha256: str
    """A digest of the samples as read, so the same rows give the same digest in any format."""
    judge: JudgeInfo | None = None
    user_calibration: str | None = None
    """A digest of the calibration file that was applied, if any."""
    weak_checks: dict[str, str] = field(default_factory=dict)
    """Kinds of check that the judge failed and was allowed to judge anyway, with the evidence."""
    thresholds: dict[str, float] = field(default_factory=dict)
    redacted: bool = False
    """Whether the samples' text has been removed."""


@dataclass(frozen=True, slots=True)
class ThresholdFailure:
    """Why a metric did not pass. `score` is None if nothing was scored."""

    metric: str
    threshold: float
    score: float | None
    failed: int

    def __str__(self) -> str:
        if self.score is None:
            return f"{self.metric} has no scores to hold against its threshold {self.threshold:g}"
        if self.score < self.threshold:
            return f"{self.metric} is {self.score:.4f}, under its threshold {self.threshold:g}"
        return f"{self.metric} cannot pass its threshold: {self.failed} of its scores failed"


@dataclass(frozen=True)
class EvaluationResult:
    """A whole run. The summaries follow from `samples`, so they cannot disagree with them."""

    samples: list[SampleResult] = field(repr=False)
    meta: Meta

    @cached_property
    def stats(self) -> dict[str, Stats]:
        """By metric, for those with at least one score."""
        stats = {}
        for name in self.meta.metrics:
            if values := [s.scores[name] for s in self.samples if name in s.scores]:
                low, high = min(values), max(values)
                # Rounding could put the mean of equal scores under a threshold that each meets.
                mean = min(max(math.fsum(values) / len(values), low), high)
                variance = math.fsum((value - mean) ** 2 for value in values) / len(values)
                stats[name] = Stats(mean, low, high, math.sqrt(variance), len(values))
        return stats

    @cached_property
    def scores(self) -> dict[str, float]:
        """Each metric's mean and `overall`, the mean of those. Empty if nothing was scored."""
        means = {name: stats.mean for name, stats in self.stats.items()}
        return {**means, "overall": math.fsum(means.values()) / len(means)} if means else {}

    @cached_property
    def counts(self) -> dict[str, Counts]:
        """By metric, for all of them."""
        counts = {}
        for name in self.meta.metrics:
            details = [s.details[name] for s in self.samples if name in s.details]
            ended = Counter(detail.status for detail in details)
            claims = [d.unsupported_claims for d in details if d.unsupported_claims is not None]
            flagged = sum(count > 0 for count in claims) if claims else None
            counts[name] = Counts(ended["scored"], ended["skipped"], ended["failed"], flagged)
        return counts

    @cached_property
    def threshold_failures(self) -> dict[str, ThresholdFailure]:
        """The thresholds of `meta` that were missed. Failed scores never let one pass."""
        failures = {}
        for name, threshold in self.meta.thresholds.items():
            covered = self.meta.metrics if name == "overall" else [name]
            failed = sum(self.counts[metric].failed for metric in covered)
            score = self.scores.get(name)
            if score is None or score < threshold or failed:
                failures[name] = ThresholdFailure(name, threshold, score, failed)
        return failures
