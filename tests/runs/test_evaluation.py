import asyncio
import math
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from fakes import FakeProvider, row

import airjudge
from airjudge import (
    InputError,
    MetricOutput,
    ThresholdError,
    aevaluate,
    evaluate,
    faithfulness,
    parse_llm_score,
)


def metric(score, name="own"):
    return SimpleNamespace(name=name, description="", score=score)


def from_answer(name="own"):
    """Scores the number that the answer spells."""
    return metric(lambda input, *_: MetricOutput(float(input.answer)), name)


def answers(*values):
    return [row(answer=str(value)) for value in values]


def test_result_has_the_spec_shape():
    rows = [row(id="a", tenantId="t", metadata={"k": [1]}), row(id="b", groundTruth=None)]
    progress = []
    result = evaluate(rows, FakeProvider(), on_progress=lambda *step: progress.append(step))
    first = result.samples[0]
    assert (first.id, first.tenant_id, first.metadata, first.reasoning) == (
        "a",
        "t",
        {"k": [1]},
        None,
    )
    assert list(result.scores) == [*result.meta.metrics, "overall"]
    assert (result.meta.provider, result.meta.model, result.meta.total_samples) == (
        "fake",
        "fake-1",
        2,
    )
    assert result.stats["contextRecall"].count == result.counts["contextRecall"].skipped == 1
    assert progress == [(1, 2), (2, 2)]


def test_stats_leave_out_failures_and_overall_is_the_mean_of_means():
    metrics = [from_answer(), metric(lambda *_: 1.0, "other")]
    result = evaluate(answers(0.2, "broken", 0.6), FakeProvider(), metrics)
    stats = result.stats["own"]
    assert (stats.mean, stats.min, stats.max, stats.stddev, stats.count) == pytest.approx(
        (0.4, 0.2, 0.6, 0.2, 2)
    )
    assert result.scores["overall"] == pytest.approx(0.7)
    assert result.samples[1].details["own"].reason.startswith("ValueError")


def test_no_samples():
    result = evaluate([], FakeProvider())
    assert (result.samples, result.scores, airjudge.to_csv(result)) == ([], {}, "")


@pytest.mark.parametrize("score", [math.nan, math.inf, 7, -0.1, True, "0.5", None])
def test_an_invalid_score_fails_clearly(score):
    result = evaluate([row()], FakeProvider(), [metric(lambda *_: MetricOutput(score))])
    assert result.samples[0].scores == {}
    assert "must be a finite number from 0 to 1" in result.samples[0].details["own"].reason


@pytest.mark.parametrize("names", [["a", "A"], ["overall"], ["ID"], ["a_reasoning"], [" "]])
def test_names_that_would_collide_in_the_csv_are_refused(names):
    with pytest.raises(InputError, match="name"):
        evaluate([row()], FakeProvider(), [from_answer(name) for name in names])


def test_a_missed_threshold_carries_the_result():
    with pytest.raises(ThresholdError, match=r"own is 0\.4000") as caught:
        evaluate(answers(0.4), FakeProvider(), [from_answer()], thresholds={"own": 0.5})
    assert list(caught.value.failures) == ["own"]
    assert caught.value.result.scores["own"] == 0.4


def test_a_threshold_that_every_score_meets_passes():
    result = evaluate(answers(*[0.7] * 3), FakeProvider(), [from_answer()], thresholds={"own": 0.7})
    assert result.scores["own"] == 0.7


@pytest.mark.parametrize("name", ["own", "overall"])
@pytest.mark.parametrize("rows", [answers(1, "broken"), []])
def test_failed_or_missing_scores_do_not_pass_a_threshold(name, rows):
    with pytest.raises(ThresholdError):
        evaluate(rows, FakeProvider(), [from_answer()], thresholds={name: 0})


@pytest.mark.parametrize("thresholds", [{"faithfullness": 0.5}, {"faithfulness": 80}])
def test_a_wrong_threshold_is_refused_before_judging(thresholds):
    provider = FakeProvider()
    with pytest.raises(InputError, match="threshold"):
        evaluate([row()], provider, thresholds=thresholds)
    assert provider.prompts == []


def test_evaluate_works_inside_a_running_loop_and_matches_aevaluate():
    async def both():
        return evaluate([row()], FakeProvider()), await aevaluate([row()], FakeProvider())

    blocking, awaited = asyncio.run(both())
    assert blocking.samples == awaited.samples


def test_a_plain_metric_can_wait_for_the_provider():
    plain = metric(lambda _, provider, __: parse_llm_score(asyncio.run(provider.complete("?"))))
    assert evaluate([row()], FakeProvider(0.25), [plain]).scores["own"] == 0.25


def test_concurrency_bounds_the_calls_and_order_is_kept():
    provider = FakeProvider()
    rows = [row(id=str(n), question=f"Question {n}?") for n in range(20)]
    result = evaluate(rows, provider, concurrency=3)
    assert provider.most_running == 3
    assert result.samples == evaluate(rows, FakeProvider(), concurrency=1).samples


def test_identical_checks_are_asked_once():
    provider = FakeProvider()
    evaluate([row()] * 10, provider)
    assert len(provider.prompts) == len(set(provider.prompts)) == 5


def test_an_unusable_reply_fails_only_that_score():
    provider = FakeProvider(lambda prompt: "I think 7" if "BAD" in prompt else 0.9)
    result = evaluate([row(answer="BAD"), row()], provider, [faithfulness])
    assert [s.details["faithfulness"].status for s in result.samples] == ["failed", "scored"]


def test_the_dataset_hash_follows_the_text():
    digests = [evaluate(answers(n), FakeProvider()).meta.dataset_sha256 for n in (1, 1, 2)]
    assert digests[0] == digests[1] != digests[2]


def test_every_public_name_imports_and_is_typed():
    stub = Path(airjudge.__file__).with_suffix(".pyi").read_text()
    assert sorted(re.findall(r" as (\w+)", stub)) == airjudge.__all__
    assert all(getattr(airjudge, name) is not None for name in airjudge.__all__)
