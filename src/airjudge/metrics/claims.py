"""An answer to the claims that it makes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from airjudge.metrics.framing import is_referral, statement
from airjudge.metrics.sentences import Sentence, sentences
from airjudge.metrics.words import WORD

SHORT = 5  # words: so few mean little without the question, or without their list's lead-in
_YES_OR_NO = re.compile(r"(?:yes|no)(?:[,.!:;]|\s[-–—]|$)\s*", re.IGNORECASE)
_POINTS_AHEAD = re.compile(r"\b(?:here|following|follows?|below|these|steps|answer)\b", re.I)
_BOLD_LINE = re.compile(r"\*\*[^*.\d]+\*\*")
_FIGURE = re.compile(r"\d\d|\d ?%|[$€£]|\d [a-z]")


class Claim(NamedTuple):
    text: str
    start: int
    end: int
    short: bool = False
    """Whether it means something only as a reply to the question."""


def claims(answer: str) -> list[Claim]:
    """Empty for an empty answer, a refusal or a mere courtesy."""
    found = list(_statements(answer))
    if not found:
        return []
    first, *rest = found
    if _is_short(first.text):
        return [first._replace(short=True), *rest]
    # A judge reads the "No," of "No, it costs extra" as denying what follows it.
    if verdict := _YES_OR_NO.match(first.text):
        first = first._replace(text=first.text[verdict.end() :])
    return [first, *rest]


def makes_claims(answer: str) -> bool:
    return any(_asserted(answer))


def _asserted(answer: str) -> Iterator[tuple[Sentence, str]]:
    declined = False
    for sentence in sentences(answer):
        text, refusal = (
            (sentence.text, False) if sentence.role == "code" else statement(sentence.text)
        )
        declined |= refusal
        if text and not (declined and is_referral(text)):
            yield sentence, text


def _statements(answer: str) -> Iterator[Claim]:
    """Headings and lead-ins are no claims, but what they assert joins the claim after them."""
    parts = list(_asserted(answer))
    lead_in, asserts = "", False
    for number, (sentence, text) in enumerate(parts, 1):
        if number < len(parts) and not asserts and _introduces(sentence, text):
            lead_in = text.rstrip(":") + ":"
            weighty = _FIGURE.search(text) or not _is_short(text)
            asserts = bool(weighty) and not _POINTS_AHEAD.search(text)
            continue
        if asserts or (lead_in and sentence.role == "item" and _is_short(text)):
            text = f"{lead_in} {text}"
        elif sentence.role != "item" and answer[sentence.start - 1 : sentence.start] == "\n":
            lead_in = ""
        asserts = False
        yield Claim(text, sentence.start, sentence.end)


def _introduces(sentence: Sentence, text: str) -> bool:
    if sentence.role == "heading" or (sentence.role != "code" and text.endswith(":")):
        return True
    return (
        bool(_BOLD_LINE.fullmatch(sentence.text)) and _is_short(text) and not _YES_OR_NO.match(text)
    )


def _is_short(text: str) -> bool:
    return len(WORD.findall(text)) <= SHORT
