"""Measures of agreement between scores and yes/no labels, with rows weighed for resampling."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_BINS = 10


class Measures(NamedTuple):
    """NaN where the labels are all of one class."""

    auroc: float
    balanced_accuracy: float
    kappa: float
    calibration_error: float


class Table:
    """Scores beside labels. A score or label of 0.5 or more is a yes."""

    def __init__(self, scores: Floats, labels: Floats) -> None:
        self._true = labels >= 0.5
        self._errors = scores - labels
        values, self._ranks = np.unique(scores, return_inverse=True)
        self._yes = values >= 0.5
        self._bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)

    def measures(self, weights: Floats | None = None) -> Measures:
        weights = np.ones(len(self._true)) if weights is None else weights
        error = float(np.abs(np.bincount(self._bins, weights * self._errors)).sum() / weights.sum())
        true = np.bincount(self._ranks, weights * self._true)
        false = np.bincount(self._ranks, weights * ~self._true)
        trues, falses = true.sum(), false.sum()
        if not trues or not falses:
            return Measures(math.nan, math.nan, math.nan, error)
        auroc = (true * (false.cumsum() - false / 2)).sum() / (trues * falses)
        hits, alarms = true[self._yes].sum(), false[self._yes].sum()
        total, yeses = trues + falses, hits + alarms
        agreed = (hits + falses - alarms) / total
        by_chance = (trues * yeses + falses * (total - yeses)) / total**2
        balanced = (hits / trues + 1 - alarms / falses) / 2
        kappa = (agreed - by_chance) / (1 - by_chance)
        return Measures(float(auroc), float(balanced), float(kappa), error)


def fit_logistic(features: Floats, labels: Floats, prior: Floats, strength: float = 1.0) -> Floats:
    """Logistic regression by Newton's method. Few or separable rows stay near `prior`."""

    def loss(weights: Floats) -> float:
        odds = features @ weights
        penalty = strength * ((weights - prior) ** 2).sum() / 2
        return float((np.logaddexp(0, odds) - labels * odds).sum() + penalty)

    weights = prior.copy()
    for _ in range(100):
        fitted = sigmoid(features @ weights)
        gradient = features.T @ (fitted - labels) + strength * (weights - prior)
        curvature = (features.T * (fitted * (1 - fitted))) @ features
        step = np.linalg.solve(curvature + strength * np.eye(len(prior)), gradient)
        while loss(weights - step) > loss(weights):
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-7:
            break
    return weights


def sigmoid(odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds)))
