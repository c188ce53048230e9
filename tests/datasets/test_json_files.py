import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airjudge.datasets import limits
from airjudge.datasets.loading import as_samples, load_dataset
from airjudge.errors import InputError
from airjudge.samples import Sample

ROWS = [{"id": n, "question": f"q{n}", "answer": "a\u2028b", "contexts": ["c"]} for n in (1, 2)]
SAMPLES = [Sample(f"q{n}", "a\u2028b", ("c",), id=str(n)) for n in (1, 2)]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps({"version": 1, "models": [{"name": "m"}], "data": ROWS}),
        '{"data": [\n' + ",\n".join(LINES) + "\n]}",
        json.dumps({"questions": ROWS}, indent=1),
        json.dumps({row["id"]: {k: v for k, v in row.items() if k != "id"} for row in ROWS}),
        "\r\n\r\n".join(f"\ufeff{line}" for line in LINES),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        *(
            pd.DataFrame(ROWS).to_json(orient=orient)
            for orient in ("columns", "split", "index", "records")
        ),
    ],
    ids=range(11),
)
def test_shapes_under_either_ending(saved, name, text):
    assert load_dataset(saved(name, text)) == SAMPLES


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_one_object_is_one_sample(saved, name):
    assert load_dataset(saved(name, LINES[0])) == SAMPLES[:1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"question": "q",}]', "line 2: is not valid JSON"),
        ('[{"question": "a", "question": "b"}]', "'question' is there twice"),
        ('{"questions": ["a", "b"], "answer": ["c"]}', "'questions' has 2, 'answer' has 1"),
        (json.dumps({"train": ROWS, "test": ROWS}), "'train' and 'test'"),
        ('[{"question": "q", "answer": {"text": "a"}}]', "row 1: 'answer' is an object"),
        ('["q"]', "row 1: is of type str"),
        ("[{}]", "row 1: has no question"),
        pytest.param("[" * 100_000, "nested", id="deep"),
        ("[]", "has no samples"),
        ("", "has no samples"),
    ],
)
def test_bad_documents(saved, text, message):
    with pytest.raises(InputError, match=message):
        load_dataset(saved("a.json", text), require=())


def test_bad_lines_are_all_counted_and_the_first_listed(saved):
    text = "\n".join(["{broken", LINES[0], "", *['{"question": null}'] * 30])
    with pytest.raises(InputError) as caught:
        load_dataset(saved("a.jsonl", text))
    lines = str(caught.value).splitlines()
    assert lines[0].endswith("has 31 bad rows:")
    assert lines[1].startswith("  line 1: is not valid JSON")
    assert lines[2] == "  line 4: has no question."
    assert lines[21:] == ["  ... and 11 more."]


def test_a_line_over_the_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 100)
    with pytest.raises(InputError, match="line 2: is over the limit"):
        load_dataset(saved("a.jsonl", f"{LINES[0]}\n{json.dumps({'question': 'q' * 200})}"))


texts = st.text("ab['\"] \ud83d\ude00e\u0301", max_size=6)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(texts | st.just("text"), inner, max_size=3)
    ),
    max_leaves=6,
)
keys = st.sampled_from(["answer", "contexts", "groundTruth", "id", "labels", "metadata", "\ud83d"])


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.dictionaries(keys, values, max_size=3))
def test_any_row_gives_a_sample_that_can_be_written_or_a_message(row):
    try:
        [sample] = as_samples([{"question": "q", **row}], require=())
    except InputError as error:
        written = str(error)
    else:
        assert as_samples([sample]) == [sample]
        fields = [getattr(sample, name) for name in Sample.__dataclass_fields__]
        written = json.dumps(fields, allow_nan=False, ensure_ascii=False)
    assert written.encode()
