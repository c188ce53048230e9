"""JUnit and SARIF, read back by other people's parsers."""

import random

import pytest
from junitparser import Error, Failure, JUnitXml, Skipped
from reports.made_up import awkward, full, run, sample, typical
from sarif_pydantic import Sarif

from airjudge.reports.junit import to_junit
from airjudge.reports.sarif import to_sarif
from airjudge.reports.text import printable


def junit(result):
    return JUnitXml.fromstring(to_junit(result).encode())


def outcomes(result):
    return {
        (suite.name.rpartition(".")[2], case.name): [type(each) for each in case.result]
        for suite in junit(result)
        for case in suite
        if case.result
    }


def findings(result, dataset=None):
    log = Sarif.model_validate_json(to_sarif(result, dataset))
    assert log.version == "2.1.0"
    (only,) = log.runs
    assert {each.rule_id for each in only.results} <= {rule.id for rule in only.tool.driver.rules}
    return only.results


@pytest.mark.parametrize("seed", range(60))
def test_both_are_red_exactly_when_the_run_is(seed):
    chance = random.Random(seed)
    endings = [0.1, 0.6, 0.9, 1.0] * 4 + ["skipped", "failed"]
    samples = [sample("same", a=chance.choice(endings), b=chance.choice(endings)) for _ in range(3)]
    gated = chance.sample(["a", "b", "overall"], chance.randint(0, 2))
    result = run(samples, thresholds={name: chance.random() for name in gated})
    missed = bool(result.threshold_failures)
    failed = sum(counts.failed for counts in result.counts.values())

    report = junit(result)
    stated = (report.tests, report.failures, report.errors, report.skipped)
    report.update_statistics()
    assert stated == (report.tests, report.failures, report.errors, report.skipped)
    assert (report.failures > 0, report.errors) == (missed, failed)
    assert len({(case.classname, case.name) for suite in report for case in suite}) == report.tests
    assert any(each.level == "error" for each in findings(result)) == (missed or failed > 0)


def test_junit_fails_the_samples_that_sank_a_mean():
    assert outcomes(typical(thresholds={"faithfulness": 0.9})) == {
        ("thresholds", "faithfulness"): [Failure],
        ("faithfulness", "refund (south): About refund?"): [Failure],
        ("faithfulness", "broken: About broken?"): [Skipped],
        ("answerRelevance", "broken: About broken?"): [Error],
    }


def test_junit_shows_claims_under_a_threshold_that_was_met():
    report = junit(typical(thresholds={"faithfulness": 0.7}))
    assert report.failures == 0
    assert any("We add a voucher." in (case.system_out or "") for suite in report for case in suite)


def test_junit_asks_for_no_attachment():
    report = junit(run([full("[[[ATTACHMENT|notes.txt]]")]))
    output = "".join(case.system_out or "" for suite in report for case in suite)
    assert "notes.txt" in output
    assert "[[ATTACHMENT|" not in output


def test_sarif_lists_gates_claims_and_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = findings(typical(thresholds={"faithfulness": 0.9}), tmp_path / "data" / "my set.csv")
    assert [(each.rule_id, each.level) for each in found] == [
        ("threshold-missed", "error"),
        ("unsupported-claim", "warning"),
        ("score-failed", "error"),
    ]
    assert "We add a voucher." in found[1].message.text
    assert found[1].locations[0].physical_location.artifact_location.uri == "data/my%20set.csv"


def test_sarif_fingerprints_are_distinct_and_survive_new_rows():
    def fingerprints(samples):
        return [each.partial_fingerprints["airjudge/v1"] for each in findings(run(samples))]

    twins = [sample("a", m=0.1), sample("a", m=0.2)]
    assert len(set(fingerprints(twins))) == 2
    assert fingerprints([sample("first", m=1.0), *twins]) == fingerprints(twins)


def test_sarif_text_makes_no_link_or_placeholder():
    (found,) = findings(run([sample("a", "[x](1) {0}", m=0.1)]))
    assert found.message.text.startswith(r"a: \[x\](1) {{0}}")


@pytest.mark.parametrize("seed", range(20))
def test_any_text_gives_files_that_parse(seed):
    result = awkward(seed)
    names = [f"airjudge.metrics.{printable(name)}" for name in result.meta.metrics]
    assert [suite.name for suite in junit(result)] == ["airjudge.thresholds", *names]
    assert len(findings(result)) == 2 + 3 * len(result.samples)
