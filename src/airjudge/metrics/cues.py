"""Plain measures of how a claim's wording departs from its contexts.

A small judge lets one changed number or one invented item pass in an otherwise true sentence.
These notice it. They only inform: a judge's calibration decides what each is worth.
"""

import re
from functools import lru_cache

from airjudge.metrics.evidence import Contexts
from airjudge.metrics.words import terms

_STRONG_HEDGES = (
    r"up to(?= \W?\d)|at least|at most|as (?:much|many|little|few) as"
    r"|reportedly|allegedly|supposedly|rumou?red to|possibly|might|may(?= [a-z])(?! be )"
)
_HEDGED = re.compile(rf"\b(?:{_STRONG_HEDGES}) (?=(\S+(?: \S+)?))", re.IGNORECASE)
_ANY_HEDGE = re.compile(
    rf"\b(?:{_STRONG_HEDGES}|can|could|if|possible|potential\w*|perhaps|likely|some\w*|report\w*"
    r"|sa(?:ys?|id)|max\w*|min\w*|limit\w*|within|under|over|than|or (?:more|less|fewer|longer))\b",
    re.IGNORECASE,
)
_ABSOLUTE = re.compile(
    r"\b(?:always|never|only|everyone|guarantee[ds]?|entirely|unlimited|definitely|permanently)\b",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile(r",? (?:and|or) |, |; ")
_LONGEST_ITEM = 3  # words


def cues(
    claim: str, words: dict[str, str], closest: str, evidence: str, contexts: Contexts
) -> dict[str, float]:
    absent = {found: word for found, word in words.items() if found not in contexts}
    hedged = _hedged_terms(closest)
    return {
        "absent_share": len(absent) / max(len(words), 1),
        "absent_number": any(found[0].isdigit() for found in absent),
        "absent_name": any(w[0].isupper() and not claim.startswith(w) for w in absent.values()),
        "absent_item": bool(absent) and _has_absent_item(claim, set(absent)),
        "dropped_hedge": not hedged.isdisjoint(words) and not _ANY_HEDGE.search(claim),
        "added_absolute": bool(_ABSOLUTE.search(claim)) and not _ABSOLUTE.search(evidence),
    }


@lru_cache(maxsize=64)  # one sentence is often the closest to several claims
def _hedged_terms(sentence: str) -> set[str]:
    return {found for phrase in _HEDGED.findall(sentence) for found in terms(phrase)[:1]}


def _has_absent_item(claim: str, absent: set[str]) -> bool:
    """Whether a list such as "a, b and c" has an item of which the contexts know no word."""
    items = _BETWEEN_ITEMS.split(claim)[1:]
    short = [set(terms(item)) for item in items if len(item.split()) <= _LONGEST_ITEM]
    return len(short) > 1 and any(item and item <= absent for item in short)
