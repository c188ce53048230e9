import random

import pytest

from airjudge.analysis.intervals import Interval, difference_interval, score_interval, t_quantile
from airjudge.results import Stats


@pytest.mark.parametrize(
    ("confidence", "freedom", "tabled"),
    [
        (0.95, 1, 12.706),
        (0.95, 2, 4.303),
        (0.95, 3, 3.182),
        (0.95, 30, 2.042),
        (0.95, 1000, 1.962),
        (0.95, 1001, 1.962),
        (0.99, 5, 4.032),
        (0.90, 10, 1.812),
    ],
)
def test_quantiles_are_those_of_the_tables(confidence, freedom, tabled):
    assert t_quantile(confidence, freedom) == pytest.approx(tabled, abs=5e-4)


def test_a_score_s_interval():
    interval = score_interval(Stats(0.5, 0.3, 0.7, stddev=0.2, count=10))
    assert (interval.low, interval.high) == pytest.approx((0.3492, 0.6508), abs=1e-4)
    assert score_interval(Stats(0.5, 0, 1, stddev=0.5, count=2)) == Interval(0, 1)
    assert score_interval(Stats(0.5, 0.5, 0.5, stddev=0, count=1)) is None


def test_repeats_do_not_narrow_an_interval():
    differences = list(enumerate([0.1, -0.2, 0.05, 0.0]))
    assert difference_interval(differences * 50).low == pytest.approx(
        difference_interval(differences).low
    )
    assert difference_interval([("a", 0.1), ("a", 0.2)]) is None
    assert difference_interval([]) is None


def test_an_interval_holds_the_true_mean_as_often_as_it_says():
    chance = random.Random(0)
    draws = ([(n, chance.gauss(0, 0.1)) for n in range(8)] for _ in range(1000))
    held = sum(each.low < 0 < each.high for each in map(difference_interval, draws))
    assert 930 < held < 970
