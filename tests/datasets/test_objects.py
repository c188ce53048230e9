from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from airjudge.datasets.loading import as_samples
from airjudge.errors import InputError
from airjudge.samples import MetricInput, Sample


def test_any_iterable_of_mappings_and_samples():
    rows = [
        {"question": "q", "answer": "a", "contexts": ("c",), "groundTruth": "g", "tenantId": "t"},
        {"question": "q", "answer": "a", "contexts": "c", "ground_truth": "g", "tenant_id": "t"},
        Sample("q", "a", ["c"], "g", tenant_id="t"),
    ]
    assert as_samples(iter(rows)) == [Sample("q", "a", ("c",), "g", tenant_id="t")] * 3
    assert as_samples([MetricInput("q")]) == [Sample("q")]
    assert as_samples({"question": ["q"], "answer": ["a"], "contexts": [[]]}) == [Sample("q", "a")]


def test_nothing_gives_no_samples():
    assert as_samples(iter(())) == as_samples(pd.DataFrame()) == []


def test_what_is_not_rows():
    with pytest.raises(InputError, match="of type NoneType"):
        as_samples(None)


def test_a_data_frame_with_its_kinds_of_nothing():
    frame = pd.DataFrame(
        {
            "id": [7.0, np.nan, np.nan],
            "question": ["q1", "q2", None],
            "answer": pd.array(["a", pd.NA, pd.NA], dtype="string"),
            "contexts": [np.array(["c1", "c2"]), np.nan, None],
            "asked": pd.to_datetime(["2024-05-01 10:00", None, None]),
        }
    )
    expected = [
        Sample("q1", "a", ("c1", "c2"), id="7", metadata={"asked": "2024-05-01T10:00:00"}),
        Sample("q2"),
    ]
    assert as_samples(frame) == expected
    assert as_samples(frame.set_index("id")) == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (42, "42"),
        (0, "0"),
        (np.float32(2.5), "2.5"),
        (False, "false"),
        (np.True_, "true"),
        (Decimal("4.50"), "4.50"),
        (date(2024, 5, 1), "2024-05-01"),
        (["only"], "only"),
        ("['as', 'typed'] \n", "['as', 'typed'] \n"),
        ("cut \ud83d", "cut \ufffd"),
        ("cafe\u0301", "café"),
    ],
)
def test_an_answer_becomes_text(value, text):
    assert as_samples([{"question": "q", "answer": value}], require=())[0].answer == text


def test_metadata_is_json_safe():
    metadata = {1: np.int64(3), "x": [np.nan, np.inf], "on": np.datetime64("2024-05-01"), "s": {2}}
    [sample] = as_samples([{"question": "q", "metadata": metadata, "none": np.nan}], require=())
    assert sample.metadata == {"1": 3, "x": [None, None], "on": "2024-05-01", "s": [2]}
    assert type(sample.metadata["1"]) is int


def test_metadata_that_holds_itself():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="'loop' is nested over the limit"):
        as_samples([{"question": "q", "loop": loop}], require=())
