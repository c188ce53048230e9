"""How far a mean could be off, had other questions of the same kind been asked."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from airjudge.results import Stats

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Interval:
    """A confidence interval, by Student's t: it needs no resampling and so no seed."""

    low: float
    high: float


def score_interval(stats: Stats) -> Interval | None:
    """The 95% interval of a metric's mean, within 0..1. None for a single score."""
    if stats.count < 2:
        return None
    margin = t_quantile(CONFIDENCE, stats.count - 1) * stats.stddev / math.sqrt(stats.count - 1)
    return Interval(max(stats.mean - margin, 0.0), min(stats.mean + margin, 1.0))


def difference_interval(
    differences: Sequence[tuple[Hashable, float]], confidence: float = CONFIDENCE
) -> Interval | None:
    """The interval of the mean of (group, difference) pairs, within -1..1. None under two groups.

    The error is measured between groups, since ten repeats of a question are not ten questions.
    """
    if not differences:
        return None
    mean = math.fsum(value for _, value in differences) / len(differences)
    residuals: defaultdict[Hashable, float] = defaultdict(float)
    for group, value in differences:
        residuals[group] += value - mean
    groups = len(residuals)
    if groups < 2:
        return None
    squares = math.fsum(residual**2 for residual in residuals.values())
    error = math.sqrt(squares * groups / (groups - 1)) / len(differences)
    margin = t_quantile(confidence, groups - 1) * error
    return Interval(max(mean - margin, -1.0), min(mean + margin, 1.0))


def t_quantile(confidence: float, freedom: int) -> float:
    """The t within ± which Student's distribution has the share `confidence`."""
    if freedom > 1000:  # the normal quantile and its first correction are good to five places here
        z = NormalDist().inv_cdf((1 + confidence) / 2)
        return z + (z**3 + z) / (4 * freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan angle), which is a finite series for whole degrees of freedom."""
    odd = freedom % 2
    cosine = math.cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    share = math.sin(angle) * total
    return (angle + share) * 2 / math.pi if odd else share
