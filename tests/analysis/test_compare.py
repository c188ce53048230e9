from dataclasses import replace

import pytest
from reports.made_up import JUDGE, run, sample

from airjudge.analysis.compare import compare
from airjudge.errors import InputError
from airjudge.reports.redaction import redact


def scored(*scores, **meta):
    """A run of one metric. None leaves that sample out."""
    return run([sample(f"s{n}", m=s) for n, s in enumerate(scores) if s is not None], **meta)


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        ([0.8] * 8, "no clear change"),
        ([0.8 - 1e-6] * 8, "no clear change"),
        ([0.8] * 7 + [0.1], "no clear change"),
        ([0.7, 0.75] * 4, "regressed"),
        ([0.9, 0.95] * 4, "improved"),
        ([0.7, 0.75] * 3 + ["failed", None], "regressed"),
        ([0.9] * 7 + ["failed"], "incomplete"),
        ([0.8] * 7 + [None], "no clear change"),
        ([0.8] * 3 + [None] * 5, "incomplete"),
        ([0.8] * 3 + ["skipped"] * 5, "incomplete"),
    ],
)
def test_verdicts(new, verdict):
    comparison = compare(scored(*[0.8] * 8), scored(*new))
    assert comparison.metrics["m"].verdict == verdict
    assert comparison.regressed == (["m"] if verdict == "regressed" else [])
    assert comparison.incomplete == (["m"] if verdict == "incomplete" else [])


def test_the_numbers_cover_only_the_pairs():
    comparison = compare(
        scored(0.9, 0.8, 0.7, 0.1, 0.1), scored(0.8, 0.6, 0.4, "failed", None, 1.0)
    )
    change = comparison.metrics["m"]
    assert (change.old, change.new, change.difference) == pytest.approx((0.8, 0.6, -0.2))
    assert (change.interval.low, change.interval.high) == pytest.approx((-0.448, 0.048), abs=1e-3)
    assert (change.pairs, change.newly_failed, change.newly_unscored) == (3, 1, 1)
    assert (comparison.paired, comparison.only_in_old, comparison.only_in_new) == (4, 1, 1)
    assert [drop.id for drop in comparison.regressions] == ["s2", "s1", "s0"]


def test_a_tolerance_forgives_a_small_drop():
    assert not compare(scored(0.8, 0.8), scored(0.79, 0.79), tolerance=0.02).regressed


def test_a_dropped_metric_is_incomplete_and_an_added_one_is_new():
    comparison = compare(run([sample("a", gone=1.0)]), run([sample("a", added=1.0)]))
    verdicts = {name: change.verdict for name, change in comparison.metrics.items()}
    assert verdicts == {"gone": "incomplete", "added": "new"}


def test_samples_pair_by_id_and_else_by_question():
    old = [sample("a", "Old words?", m=0.1), sample(None, "B?", m=0.2), sample("x", "C?", m=0.3)]
    new = [sample("y", "C?", m=0.3), sample("b", "B?", m=0.2), sample("a", "New words?", m=0.1)]
    comparison = compare(run(old), run(new))
    assert (comparison.paired, comparison.reworded, comparison.regressions) == (3, 1, [])


@pytest.mark.parametrize("id", ["same", None])
@pytest.mark.parametrize("field", ["tenant_id", "answer", "question"])
def test_repeats_find_their_own_partner(id, field):
    samples = [replace(sample(id, m=n / 4), **{field: str(n)}) for n in range(4)]
    comparison = compare(run(samples), run(samples[::-1]))
    assert (comparison.paired, comparison.regressions) == (4, [])


def test_identical_repeats_pair_in_order():
    samples = [sample("same", m=n / 4) for n in range(4)]
    comparison = compare(run(samples), run(samples[:3]))
    assert (comparison.paired, comparison.only_in_old, comparison.regressions) == (3, 1, [])


def test_redacted_runs_pair_by_id_alone():
    old, new = scored(0.9, 0.8, 0.7), scored(0.5, 0.5, 0.3)
    assert compare(redact(old), redact(new)).metrics == compare(old, new).metrics
    assert compare(old, redact(new)).reworded == 0
    nameless = redact(run([sample(None, m=1.0)]))
    with pytest.raises(InputError, match="no sample in common"):
        compare(nameless, nameless)


@pytest.mark.parametrize(
    ("meta", "what"),
    [
        ({"judge": replace(JUDGE, sha256="b")}, "judge model"),
        ({"judge": replace(JUDGE, prompts="b")}, "prompts"),
        ({"judge": replace(JUDGE, calibration="b")}, "calibration"),
        ({"judge": None, "provider": "openai"}, "judge model"),
        ({"user_calibration": "b"}, "user calibration"),
    ],
)
def test_different_judges_are_refused_unless_allowed(meta, what):
    old, new = scored(0.5), scored(0.5, **meta)
    with pytest.raises(InputError, match=f"differ in their {what},"):
        compare(old, new)
    assert compare(old, new, allow_different_judges=True).judge_differences == [what]


def test_one_judge_under_two_names_is_one_judge():
    new = scored(0.5, model="copy.gguf", judge=replace(JUDGE, device="cuda"))
    assert compare(scored(0.5), new).judge_differences == []


@pytest.mark.parametrize("setting", [{"confidence": 95}, {"tolerance": float("nan")}])
def test_settings_are_checked(setting):
    with pytest.raises(InputError, match="between 0 and 1"):
        compare(scored(0.5), scored(0.5), **setting)
