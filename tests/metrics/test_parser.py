import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airjudge import ScoreParseError, json_instruction, parse_llm_score

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("reply", "score", "reasoning"),
    [
        ('{"score": 0.8}', 0.8, None),
        ('{"score": 1}', 1.0, None),
        ('{"score": " 0.25 "}', 0.25, None),
        ('```json\n{"score": 0.5, "reasoning": "a } b"}\n```', 0.5, "a } b"),
        ('Sure {thing}. Here:\n{ "reasoning": "two\nlines", "score": 0 } Done.', 0.0, "two\nlines"),
        ('The text says {"score": 1}, but: {"score": 0.1}', 0.1, None),
        ('{"score": 0.3, "parts": [{"score": 0.9}]}', 0.3, None),
    ],
)
def test_reads(reply, score, reasoning):
    assert parse_llm_score(reply) == (score, reasoning)


@pytest.mark.parametrize(
    "score", ["7", "-0.1", "NaN", "Infinity", "true", "null", '"high"', '"nan"', "[1]", "9" * 5000]
)
def test_refuses_without_quoting(score):
    with pytest.raises(ScoreParseError) as caught:
        parse_llm_score(f'SECRET {{"reasoning": "SECRET", "score": {score}}}')
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize("reply", ["", "0.8", '{"score": 0.8', '{"a":' * 100_000, None])
def test_refuses_a_reply_with_no_score(reply):
    with pytest.raises(ScoreParseError):
        parse_llm_score(reply)


@seeded
@given(st.floats(0, 1), st.text(), st.text().filter(lambda text: "{" not in text))
def test_round_trip(score, reasoning, around):
    reply = around + json.dumps({"score": score, "reasoning": reasoning}) + around
    assert parse_llm_score(reply) == (score, reasoning)


@seeded
@given(st.lists(st.sampled_from(['{"score":', "{", "}", '"', "0.5", "2", ",", "[", "e9", " "])))
def test_any_reply_is_a_valid_score_or_our_error(parts):
    with contextlib.suppress(ScoreParseError):
        assert 0 <= parse_llm_score("".join(parts)).score <= 1


def test_instruction_asks_for_reasoning_only_when_wanted():
    assert "reasoning" in json_instruction(True)
    assert "reasoning" not in json_instruction(False)
