"""How well scores agree with people's labels, and what a calibration would gain."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airjudge.analysis.calibration import Calibration, Curve, logit
from airjudge.analysis.intervals import CONFIDENCE
from airjudge.analysis.statistics import Floats, Measures, Table, fit_logistic
from airjudge.errors import InputError

_RESAMPLES = 1000
_FOLDS = 5
_FEWEST_OF_A_CLASS = 10
_FLATTEST = 0.01
_WORST = 5


class Judged(NamedTuple):
    """A score beside its label. Rows of one `group` share a document or a question."""

    id: str
    question: str
    group: str
    label: float
    score: float
    baseline: float | None


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its 95% interval, which is None with too few groups to resample."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class MetricAgreement:
    """One metric on one dataset. A measure is None where the labels are all of one class."""

    dataset: str
    metric: str
    part: str | None
    """Such as "by chunk" or "language=de"; None for whole samples of the whole dataset."""
    count: int
    unscored: int
    """Labelled samples that were skipped or failed, and so have no part in the measures."""
    auroc: Estimate | None
    balanced_accuracy: Estimate | None
    kappa: Estimate | None
    calibration_error: Estimate | None
    baseline_auroc: Estimate | None
    """That of word overlap, with no model."""
    worst: list[Judged]


@dataclass(frozen=True, slots=True)
class Gain:
    """A metric's measures without and with a calibration, on groups that its fit did not see."""

    before: Measures
    after: Measures


@dataclass(frozen=True)
class Agreement:
    model: str
    metrics: list[MetricAgreement]
    calibration: Calibration | None = None
    gains: dict[str, Gain] | None = None


def measure(
    dataset: str, metric: str, part: str | None, rows: Sequence[Judged], unscored: int
) -> MetricAgreement:
    scores, labels, groups = _columns(rows)
    auroc, balanced, kappa, error = _estimates(scores, labels, groups)
    baselines = np.array([row.baseline for row in rows if row.baseline is not None])
    baseline = _estimates(baselines, labels, groups)[0] if len(baselines) == len(rows) else None
    wrong = (row for row in rows if (row.score >= 0.5) != (row.label >= 0.5))
    worst = heapq.nlargest(_WORST, wrong, key=lambda row: abs(row.score - row.label))
    return MetricAgreement(
        dataset, metric, part, len(rows), unscored, auroc, balanced, kappa, error, baseline, worst
    )


def fit_curve(metric: str, rows: Sequence[Judged]) -> tuple[Curve, Gain]:
    scores, labels, groups = _columns(rows)
    true = int((labels >= 0.5).sum())
    if min(true, len(rows) - true) < _FEWEST_OF_A_CLASS or groups.max() < 1:
        raise InputError(
            f"A calibration needs {_FEWEST_OF_A_CLASS} good and {_FEWEST_OF_A_CLASS} bad scored "
            f"samples, from several groups. {metric} has {true} and {len(rows) - true}."
        )
    features = np.array([(logit(row.score), 1.0) for row in rows])

    def fit(seen: NDArray[np.bool_]) -> Curve:
        seen = seen & (scores > 0)
        slope, bias = fit_logistic(features[seen], labels[seen], prior=np.array([1.0, 0.0]))
        return Curve(max(float(slope), _FLATTEST), float(bias))

    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS
    curves = [fit(folds != fold) for fold in range(_FOLDS)]
    unseen = np.array([curves[fold](row.score) for fold, row in zip(folds, rows, strict=True)])
    gain = Gain(Table(scores, labels).measures(), Table(unseen, labels).measures())
    return fit(folds >= 0), gain


def _columns(rows: Sequence[Judged]) -> tuple[Floats, Floats, NDArray[np.intp]]:
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(row.group, len(numbers)) for row in rows], np.intp)
    return np.array([row.score for row in rows]), np.array([row.label for row in rows]), groups


def _estimates(scores: Floats, labels: Floats, groups: NDArray[np.intp]) -> list[Estimate | None]:
    if not len(scores):
        return [None] * len(Measures._fields)
    table, count, random = Table(scores, labels), groups.max() + 1, np.random.default_rng(0)

    def resample() -> Measures:
        times = np.bincount(random.integers(count, size=count), minlength=count)
        return table.measures(times[groups].astype(float))

    resampled = np.array([resample() for _ in range(_RESAMPLES)])
    estimates: list[Estimate | None] = []
    for value, column in zip(table.measures(), resampled.T, strict=True):
        if math.isnan(value) or count < 2:
            estimates.append(None if math.isnan(value) else Estimate(value))
        else:
            low, high = np.nanquantile(column, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
            estimates.append(Estimate(value, float(low), float(high)))
    return estimates
