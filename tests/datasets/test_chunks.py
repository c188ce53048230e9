import json
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airjudge.datasets.chunks import as_chunks, as_ground_truth
from airjudge.datasets.printed import parse_printed
from airjudge.datasets.records import CellError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
awkward = st.text("ab '\"\\\n\r\t,[]{}()|é€😀\0\xa0#", max_size=12)


@seeded
@given(st.lists(awkward, max_size=6))
def test_any_printed_list_reads_back(items):
    assert parse_printed(json.dumps(items)) == items
    assert parse_printed(repr(items)) == items
    assert parse_printed(str(np.array(items, dtype=object))) == items
    objects = [{"text": item, "score": -0.5} for item in items]
    assert parse_printed(str(np.array(objects, dtype=object))) == objects


@seeded
@given(st.sampled_from(["", "[", "['", '["', "[{"]), awkward, st.sampled_from(["", "]", "']"]))
def test_any_cell_gives_texts_or_a_message(opening, middle, closing):
    with suppress(CellError):
        assert all(isinstance(chunk, str) for chunk in as_chunks(opening + middle + closing))


@pytest.mark.parametrize(
    ("cell", "chunks"),
    [
        ("[]", []),
        ("None", []),
        ("('a', 'b')", ["a", "b"]),
        ('["a",\xa0"b",]', ["a", "b"]),
        ("['a\nb', 'C:\\docs']", ["a\nb", "C:\\docs"]),
        ("[nan, 'b']", ["", "b"]),
        ("[np.str_('a'), np.str_('b')]", ["a", "b"]),
        ("[Document(metadata={'on': datetime.date(2024, 1, 2)}, page_content='a')]", ["a"]),
        ([["a", "b"]], ["a", "b"]),
        ([{"content": "a"}, SimpleNamespace(page_content="b")], ["a", "b"]),
        (['[{"price": 3}]'], ['[{"price": 3}]']),
        (42, ["42"]),
    ],
)
def test_shapes_of_contexts(cell, chunks):
    assert as_chunks(cell) == chunks


@pytest.mark.parametrize(
    "cell",
    [
        "[1]",
        "[1] One. [2] Two.",
        "[Source: handbook] Text [end]",
        '["Heroes"](https://example.com) is a song.',
        '("Acme") means the seller.',
        '{"price": 3}',
        "[exit(1)]",
        "a|b",
    ],
)
def test_text_that_only_resembles_a_list_stays_whole(cell):
    assert as_chunks(cell) == [cell]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("['one', 'tw", "cut off"),
        ("['it's one', 'it's two']", "not escaped"),
        ("['a' 'b' ... 'z']", "cut off"),
        ("[“one”, “two”]", "JSON list"),
        pytest.param("['" + "\\'" * 50_000, "cut off", id="many quotes"),
        pytest.param("[" * 5000 + "'a'" + "]" * 5000, "is not one", id="deep"),
        pytest.param(repr(["a"] * 200_000), "too many items", id="endless"),
        ([3, 17], "not its id"),
        ([{"doc_id": 3}], "doc_id"),
        ([{"text": "a", "content": "b"}], "two texts"),
        (["a"] * 10_001, "limit of 10,000"),
    ],
)
def test_contexts_that_cannot_be_trusted(cell, message):
    with pytest.raises(CellError, match=message):
        as_chunks(cell)


def test_deepevals_bars():
    assert as_chunks("One.|Plan | Term\n|Two", joined_by_bars=True) == [
        "One.",
        "Plan | Term",
        "Two",
    ]
    with pytest.raises(CellError, match="Markdown table"):
        as_chunks("|a|b|\n|---|---|", joined_by_bars=True)


def test_ground_truths():
    assert as_ground_truth("['a' 'b']", plural=True) == "a\nb"
    assert as_ground_truth(["a", None, 2], plural=False) == "a\n2"
    assert as_ground_truth("['a']", plural=False) == "a"
    assert as_ground_truth("['a', 'b']", plural=False) == "['a', 'b']"
