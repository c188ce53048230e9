import csv
import io
from dataclasses import replace

import pytest
from reports.made_up import awkward, run, sample, typical

from airjudge.reports.csv import to_csv
from airjudge.reports.text import printable


def rows(result):
    return list(csv.reader(io.StringIO(to_csv(result), newline=""), strict=True))


def test_the_columns_are_the_spec_s():
    assert to_csv(typical()) == (
        "id,question,faithfulness,answerRelevance,overall\r\n"
        "hours,About hours?,1.0000,0.8000,0.9000\r\n"
        "refund,About refund?,0.6000,0.9000,0.7500\r\n"
        "broken,About broken?,,,\r\n"
    )


def test_no_samples_give_no_text():
    assert to_csv(run([], metrics=["m"])) == ""


def test_only_metrics_with_reasoning_get_a_column():
    reasoned = replace(
        sample(None, 'Say "a, b"\nnow', a=0.0, b=1.0), reasoning={"a": "", "b": "so"}
    )
    assert rows(run([reasoned, sample("2", a=1.0)])) == [
        ["id", "question", "a", "b", "overall", "b_reasoning"],
        ["", 'Say "a, b"\nnow', "0.0000", "1.0000", "0.5000", "so"],
        ["2", "About 2?", "1.0000", "", "1.0000", ""],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "\n=1", "＝1"])
def test_formulas_are_inert(text):
    header, row = rows(run([sample(text, text, **{text: 1.0})]))
    assert header[2] == row[0] == row[1] == f"'{text}"


def test_a_negative_id_is_no_formula():
    assert rows(run([sample("-12", m=1.0)]))[1][0] == "-12"


@pytest.mark.parametrize("seed", range(30))
def test_any_text_stays_in_its_cell(seed):
    result = awkward(seed)
    header, *body = rows(result)
    for row, each in zip(body, result.samples, strict=True):
        text = printable(each.question, multiline=True)
        assert len(row) == len(header)
        assert row[1] in (text, f"'{text}")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows(result) for cell in row)
