import datetime
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from reports.made_up import awkward, full, run, sample, typical

from airjudge.errors import InputError
from airjudge.reports.json import load_result, to_json
from airjudge.reports.redaction import redact

VERSION_1 = Path(__file__).with_name("result-v1.json")


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "result.json"
    path.write_text(text, encoding=encoding)
    return path


@pytest.mark.parametrize("seed", range(30))
def test_a_result_round_trips_exactly(tmp_path, seed):
    for result in (awkward(seed), redact(awkward(seed))):
        assert load_result(saved(tmp_path, to_json(result))) == result


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("result", [typical(), run([], judge=None)])
def test_a_result_saved_by_any_shell_is_read(tmp_path, result, encoding):
    assert load_result(saved(tmp_path, to_json(result), encoding)) == result


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"indent": 2, "sort_keys": True}])
def test_a_reformatted_result_is_read(tmp_path, layout):
    text = json.dumps(json.loads(to_json(typical())), **layout)
    assert load_result(saved(tmp_path, text)) == typical()


def test_a_file_cut_at_any_line_is_refused(tmp_path):
    lines = to_json(typical()).splitlines(keepends=True)
    for end in range(len(lines)):
        with pytest.raises(InputError, match="not one JSON document"):
            load_result(saved(tmp_path, "".join(lines[:end])))


def test_the_shape_is_the_spec_s():
    data = json.loads(to_json(run([sample(None, "Why?", my_metric=0.5)], judge=None)))
    assert data["formatVersion"] == 1
    assert data["scores"] == {"my_metric": 0.5, "overall": 0.5}
    stats = {"mean": 0.5, "min": 0.5, "max": 0.5, "stddev": 0, "count": 1}
    assert data["stats"] == {"my_metric": stats}
    assert data["counts"] == {"my_metric": {"scored": 1, "skipped": 0, "failed": 0}}
    details = {"my_metric": {"status": "scored"}}
    assert data["samples"] == [
        {"question": "Why?", "scores": {"my_metric": 0.5}, "details": details}
    ]
    assert {"totalSamples", "startedAt", "completedAt", "durationMs"} < data["meta"].keys()
    assert None not in data["meta"].values()


def test_metadata_keeps_its_keys_and_nulls():
    row = json.loads(to_json(run([full("x")])))["samples"][0]
    assert row["metadata"] == {"x": ["x", None], "snake_case": {"a_b": 2**63}}
    assert row["tenantId"] == "s1"


def test_any_metadata_gives_valid_json():
    loop = []
    loop.append(loop)
    metadata = {
        "nan": float("nan"),
        "day": datetime.date(2030, 1, 2),
        "numpy": [np.float32("inf"), np.int64(3), np.arange(2)],
        "set": {"b", "a"},
        (1, 2): Path("p"),
        "loop": loop,
    }
    text = to_json(run([replace(sample("a", m=1.0), metadata=metadata)]))
    assert json.loads(text)["samples"][0]["metadata"] == {
        "nan": None,
        "day": "2030-01-02",
        "numpy": [None, 3, [0, 1]],
        "set": ["a", "b"],
        "(1, 2)": "p",
        "loop": ["…"],
    }


def test_a_version_1_file_is_still_read():
    result = load_result(VERSION_1)
    assert result.scores == json.loads(VERSION_1.read_bytes())["scores"]
    assert result.samples[1].details["faithfulness"].evidence[1].claim == "We add a voucher."
    assert result.samples[3].steps[0].duration_ms == 1.5
    assert result.meta.judge.agreement == {"a-set": 0.86}


def test_keys_from_a_later_release_are_ignored(tmp_path):
    text = to_json(typical()).replace('"question":', '"later":1,"question":')
    assert load_result(saved(tmp_path, text)) == typical()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not one JSON document"),
        ('{"question": "a"}\n{"question": "b"}', "not one JSON document"),
        ('[{"question": "a"}]', "no formatVersion"),
        ('{"formatVersion": true}', "no formatVersion"),
        ('{"formatVersion": 2}', "formatVersion 2.*Upgrade"),
        ('{"formatVersion": 1}', "damaged result: meta"),
    ],
)
def test_other_files_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_result(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"faithfulness":0.6', '"faithfulness":NaN', r"samples\[1\].scores.faithfulness"),
        ('"faithfulness":0.6', '"faithfulness":6', "outside 0..1"),
        ('"faithfulness":0.6,', "", "disagree"),
        ('"status":"failed"', '"status":"odd"', r"samples\[2\].details.answerRelevance.status"),
        ('"answerRelevance":{"status":"failed"', '"x":{"status":"failed"', "not in meta.metrics"),
        ('"thresholds": {}', '"thresholds": {"x": 1}', "thresholds names x"),
        ('"samples":', '"rows":', "samples is not a list"),
    ],
)
def test_damage_is_located(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_result(saved(tmp_path, to_json(typical()).replace(old, new)))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.json"):
        load_result(tmp_path / "gone.json")
