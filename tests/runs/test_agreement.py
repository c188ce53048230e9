import random
import re
from types import SimpleNamespace

import numpy as np
import pytest
from fakes import FakeProvider, row

from airjudge import Calibration, InputError, agreement, evaluate
from airjudge.analysis.statistics import Table

OWN = SimpleNamespace(name="own", score=lambda input, *_: float(input.answer))


def labelled(pairs, group=lambda n: n):
    return [
        row(id=f"r{n}", answer=str(score), labels={"own": label}, metadata={"group": group(n)})
        for n, (score, label) in enumerate(pairs)
    ]


def skewed():
    """A judge that ranks well, but says yes to everything."""
    rng = random.Random(0)
    return [
        (rng.uniform(0.85, 0.99) if n % 2 else rng.uniform(0.6, 0.88), n % 2) for n in range(80)
    ]


def measured(rows, **options):
    return agreement(rows, provider=FakeProvider(), metrics=[OWN], **options)


def test_measures_match_a_worked_example():
    rows = labelled([(0.9, 1), (0.8, 1), (0.4, 1), (0.8, 0), (0.1, 0), ("broken", 0)])
    [own] = measured(rows).metrics
    assert own.auroc.value == pytest.approx(4.5 / 6)
    assert own.balanced_accuracy.value == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert own.kappa.value == pytest.approx((0.6 - 0.52) / 0.48)
    assert own.calibration_error.value == pytest.approx((0.1 + 0.6 + 0.6 + 0.1) / 5)
    assert (own.count, own.unscored, [w.id for w in own.worst]) == (5, 1, ["r3", "r2"])


def test_a_weight_is_the_same_as_a_repeat():
    rng = np.random.default_rng(0)
    scores, labels, times = (
        rng.random(50).round(1),
        rng.integers(2, size=50),
        rng.integers(4, size=50),
    )
    repeated = Table(scores.repeat(times), labels.repeat(times)).measures()
    assert Table(scores, labels).measures(times) == pytest.approx(repeated)


def test_copies_of_a_group_do_not_narrow_the_interval():
    [once] = measured(labelled(skewed())).metrics
    [copied] = measured(labelled(skewed() * 5, group=lambda n: n % 80)).metrics
    assert once.auroc.low < once.auroc.value
    assert copied.auroc.low == pytest.approx(once.auroc.low)


def test_labels_of_one_class_give_no_auroc():
    assert measured(labelled([(0.9, 1), (0.2, 1)])).metrics[0].auroc is None


def test_chunks_languages_and_the_baseline():
    rows = [
        row(labels={"contextPrecision": 0.5}, metadata={"chunkLabels": [1, 0], "language": code})
        for code in ("fr", "de")
    ]
    provider = FakeProvider(lambda prompt: 0.1 if "Tickets" in prompt else 0.9)
    parts = agreement(rows, provider=provider, by="language").metrics
    assert [part.part for part in parts] == [None, "language=de", "language=fr", "by chunk"]
    assert parts[-1].auroc.value == parts[-1].baseline_auroc.value == 1


def test_a_saved_calibration_corrects_a_skew_for_that_judge_only(tmp_path):
    fitted = measured(labelled(skewed()), fit=True)
    gain = fitted.gains["own"]
    assert (gain.before.balanced_accuracy, gain.after.balanced_accuracy > 0.85) == (0.5, True)
    fitted.calibration.save(tmp_path / "c.json")
    rows = [row(answer=score) for score in ("0.7", "0.97", "0")]
    result = evaluate(rows, FakeProvider(), [OWN], calibration=tmp_path / "c.json")
    low, high, zero = (sample.scores["own"] for sample in result.samples)
    assert zero == 0 < low < 0.5 < high
    assert result.meta.user_calibration == fitted.calibration.digest
    other = FakeProvider()
    other.model = "fake-2"
    with pytest.raises(InputError, match="fitted on fake-1"):
        evaluate(rows, other, [OWN], calibration=tmp_path / "c.json")


def test_too_few_labels_or_none_are_refused():
    with pytest.raises(InputError, match="own has 2 and 2"):
        measured(labelled(skewed()[:4]), fit=True)
    with pytest.raises(InputError, match="no labels"):
        measured([row()])


VERSION_1 = (
    '{"formatVersion": 1, "judge": {"model": "m"}, "curves": {"a": {"slope": 2, "bias": 0}}}'
)


def test_a_version_1_calibration_still_opens(tmp_path):
    (tmp_path / "c.json").write_text(VERSION_1)
    assert Calibration.load(tmp_path / "c.json").curves["a"](0.75) == pytest.approx(0.9)


@pytest.mark.parametrize(
    "text", ["", "[]", VERSION_1.replace("2", "NaN"), VERSION_1.replace("1", "2"), VERSION_1[:-5]]
)
def test_a_bad_calibration_file_is_named(tmp_path, text):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(InputError, match=re.escape("c.json")):
        Calibration.load(tmp_path / "c.json")
