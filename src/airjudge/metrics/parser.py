"""rageval's reply format: the instruction that asks for it, and its parser."""

import json
import re
from itertools import islice
from typing import Any, NamedTuple

from airjudge.errors import ScoreParseError

_DECODER = json.JSONDecoder(strict=False)  # models put raw newlines in strings
_OBJECT_START = re.compile(r'\{\s*"')
_DECIMAL = re.compile(r"\s*[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_MOST_OBJECTS = 100  # each try can read to the end, so a bound keeps the time linear


class ParsedScore(NamedTuple):
    score: float
    reasoning: str | None = None


def json_instruction(include_reasoning: bool = False) -> str:
    """The last lines of a prompt, asking for a reply that `parse_llm_score` reads."""
    reasoning = ', "reasoning": "<one or two sentences>"' if include_reasoning else ""
    return (
        "Reply with one JSON object and nothing else:\n"
        f'{{"score": <a number from 0.0 to 1.0>{reasoning}}}'
    )


def parse_llm_score(text: str) -> ParsedScore:
    """Read a reply. Code fences, a preamble and a number in quotes are fine.

    The last object with a score counts, since a model that quotes a sample or thinks aloud gives
    its verdict after that. Raises `ScoreParseError` unless the score is a number in 0..1.
    """
    if not isinstance(text, str):
        raise ScoreParseError(f"The judge's reply is {type(text).__name__}, not text.")
    reply = _last_scored_object(text)
    score = reply["score"]
    if isinstance(score, str) and _DECIMAL.fullmatch(score):
        score = float(score)
    if isinstance(score, bool) or not isinstance(score, int | float):
        raise ScoreParseError("The score in the judge's reply is not a number.")
    if not 0 <= score <= 1:
        raise ScoreParseError("The score in the judge's reply is not in the range 0 to 1.")
    reasoning = reply.get("reasoning")
    return ParsedScore(abs(float(score)), reasoning if isinstance(reasoning, str) else None)


def _last_scored_object(text: str) -> dict[str, Any]:
    found, end = None, 0
    starts = (match.start() for match in _OBJECT_START.finditer(text) if match.start() >= end)
    for start in islice(starts, _MOST_OBJECTS):
        try:
            candidate, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            continue
        if "score" in candidate:
            found = candidate
    if next(starts, None) is not None:
        raise ScoreParseError(f"The judge's reply holds over {_MOST_OBJECTS} JSON objects.")
    if found is None:
        raise ScoreParseError('The judge\'s reply holds no JSON object with a "score".')
    return dict(found)
