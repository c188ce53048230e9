"""Did a change make things worse? Two runs, sample against sample."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from airjudge.analysis.intervals import CONFIDENCE, Interval, difference_interval
from airjudge.errors import InputError
from airjudge.results import EvaluationResult, Meta, SampleResult

TOLERANCE = 0.001
"""Processors round differently, so a drop this small is no regression however steady it is."""

Verdict = Literal["regressed", "incomplete", "improved", "no clear change", "new"]


@dataclass(frozen=True, slots=True)
class MetricChange:
    """One metric, over the samples that both runs scored. Means are None if there are none."""

    verdict: Verdict
    pairs: int
    old: float | None
    new: float | None
    difference: float | None
    interval: Interval | None
    newly_failed: int
    """Samples that had a score, and failed in the new run."""
    newly_unscored: int
    """Samples that had a score, and are skipped or missing in the new run."""


@dataclass(frozen=True, slots=True)
class Regression:
    """One score that fell."""

    metric: str
    old: float
    new: float
    row: int
    """Its sample's place in the new run, counted from 1."""
    id: str | None
    question: str
    unsupported_claims: tuple[str, ...] = ()
    """Those of the new run."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """How a new run differs from an old one."""

    metrics: dict[str, MetricChange]
    regressions: list[Regression]
    """The largest drops, largest first."""
    paired: int
    only_in_old: int
    only_in_new: int
    reworded: int
    """Pairs that share an id but not their question."""
    judge_differences: list[str]
    confidence: float
    tolerance: float

    @property
    def regressed(self) -> list[str]:
        """The metrics whose interval shows a drop."""
        return [name for name, change in self.metrics.items() if change.verdict == "regressed"]

    @property
    def incomplete(self) -> list[str]:
        """The metrics whose lost scores could hide a drop."""
        return [name for name, change in self.metrics.items() if change.verdict == "incomplete"]


def compare(
    old: EvaluationResult,
    new: EvaluationResult,
    *,
    allow_different_judges: bool = False,
    confidence: float = CONFIDENCE,
    tolerance: float = TOLERANCE,
    top: int = 10,
) -> Comparison:
    """Pair the samples by id, else by question, and give each metric's change with an interval."""
    if not (0 < confidence < 1 and 0 <= tolerance <= 1):
        raise InputError("The confidence and the tolerance must lie between 0 and 1.")
    differences = _judge_differences(old.meta, new.meta)
    if differences and not allow_different_judges:
        raise InputError(
            f"These runs differ in their {' and '.join(differences)}, so their scores are not on "
            "one scale. Judge both alike, or pass --allow-different-judges "
            "(allow_different_judges=True in Python)."
        )
    rows = _pair(old.samples, new.samples)
    if not rows:
        raise InputError("These runs have no sample in common, by id or by question.")
    pairs = [
        (sample, new.samples[rows[index]] if index in rows else None)
        for index, sample in enumerate(old.samples)
    ]
    names = dict.fromkeys([*old.meta.metrics, *new.meta.metrics])
    return Comparison(
        metrics={
            name: _change(name, pairs, name in new.stats, confidence, tolerance) for name in names
        },
        regressions=_largest_drops(old.samples, new.samples, rows, tolerance, top),
        paired=len(rows),
        only_in_old=len(old.samples) - len(rows),
        only_in_new=len(new.samples) - len(rows),
        reworded=sum(
            bool(a.question and b and b.question and a.question != b.question) for a, b in pairs
        ),
        judge_differences=differences,
        confidence=confidence,
        tolerance=tolerance,
    )


def _judge_differences(old: Meta, new: Meta) -> list[str]:
    same = {"user calibration": old.user_calibration == new.user_calibration}
    if old.judge and new.judge:
        # The hash, not the name: one file may be reached by a catalogue name and by a path.
        same["judge model"] = old.judge.sha256 == new.judge.sha256
        same["prompts"] = old.judge.prompts == new.judge.prompts
        same["calibration"] = old.judge.calibration == new.judge.calibration
    else:
        same["judge model"] = (old.provider, old.model) == (new.provider, new.model)
    return [what for what, is_same in same.items() if not is_same]


# From the surest match to the loosest. A sample with no key of a kind sits that round out.
_KEYS: tuple[Callable[[SampleResult], Hashable], ...] = (
    lambda s: s.id and (s.tenant_id, s.id, s.question, s.answer),
    lambda s: s.id and (s.tenant_id, s.id, s.question),
    lambda s: s.id and (s.tenant_id, s.id),
    lambda s: s.question and (s.tenant_id, s.question, s.answer),
    lambda s: s.question and (s.tenant_id, s.question),
    lambda s: s.question,
)


def _pair(old: Sequence[SampleResult], new: Sequence[SampleResult]) -> dict[int, int]:
    """The place in `new` of each place in `old` that has a partner. Repeats pair in their order."""
    rows: dict[int, int] = {}
    for key_of in _KEYS:
        taken = set(rows.values())
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for row in reversed(range(len(new))):
            if row not in taken and (key := key_of(new[row])):
                waiting[key].append(row)
        for index, sample in enumerate(old):
            if index not in rows and (partners := waiting.get(key_of(sample))):
                rows[index] = partners.pop()
    return rows


def _change(
    metric: str,
    pairs: Sequence[tuple[SampleResult, SampleResult | None]],
    in_new: bool,
    confidence: float,
    tolerance: float,
) -> MetricChange:
    olds, news, kept, lost = [], [], [], []
    failed = 0
    for old, new in pairs:
        if (before := old.scores.get(metric)) is None:
            continue
        group = (old.tenant_id, old.id, old.question)
        if new and (after := new.scores.get(metric)) is not None:
            olds.append(before)
            news.append(after)
            kept.append((group, after - before))
        else:
            lost.append((group, -before))
            detail = new.details.get(metric) if new else None
            failed += detail is not None and detail.status == "failed"

    def drops(interval: Interval | None) -> bool:
        return interval is not None and interval.high < -tolerance

    interval = difference_interval(kept, confidence)
    verdict: Verdict = "no clear change"
    if drops(interval):
        verdict = "regressed"
    # A lost score could have been anything, so it is tried as the worst: 0.
    elif lost and (failed or not kept or drops(difference_interval(kept + lost, confidence))):
        verdict = "incomplete"
    elif interval and interval.low > tolerance:
        verdict = "improved"
    elif in_new and not kept:
        verdict = "new"
    difference = _mean([value for _, value in kept])
    return MetricChange(
        verdict,
        len(kept),
        _mean(olds),
        _mean(news),
        difference,
        interval,
        failed,
        len(lost) - failed,
    )


def _mean(values: Sequence[float]) -> float | None:
    return math.fsum(values) / len(values) if values else None


def _largest_drops(
    old: Sequence[SampleResult],
    new: Sequence[SampleResult],
    rows: dict[int, int],
    tolerance: float,
    top: int,
) -> list[Regression]:
    drops = (
        (after - before, row, metric, before)
        for index, row in rows.items()
        for metric, before in old[index].scores.items()
        if (after := new[row].scores.get(metric, before)) < before - tolerance
    )
    regressions = []
    for _, row, metric, before in heapq.nsmallest(top, drops):
        sample = new[row]
        claims = tuple(
            e.claim for e in sample.details[metric].evidence if e.unsupported and e.claim
        )
        regressions.append(
            Regression(
                metric, before, sample.scores[metric], row + 1, sample.id, sample.question, claims
            )
        )
    return regressions
