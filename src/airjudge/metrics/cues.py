"""Plain measures of how a claim's wording departs from its contexts.

A small judge lets one changed number or one invented item pass in an otherwise true sentence.
These notice it. They only inform: a judge's calibration decides what each is worth.
"""

import math
import re

from airjudge.metrics.evidence import Contexts
from airjudge.metrics.words import WORD, term

_HEDGE = re.compile(
    r"\b(?:up to|at least|at most|as (?:much|many|little|few) as|reportedly|allegedly|supposedly"
    r"|possibly|perhaps|probably|likely|may|might|could|sometimes|usually|typically|often|generally"
    r"|estimated|expected|rumou?red|claim(?:s|ed)|some)\b",
    re.IGNORECASE,
)
_ABSOLUTE = re.compile(
    r"\b(?:always|never|only|all|every|everyone|guarantee[ds]?|completely|entirely|unlimited"
    r"|exactly|definitely|permanently|immediately)\b",
    re.IGNORECASE,
)


def cues(claim: str, closest: str, evidence: str, contexts: Contexts) -> dict[str, float]:
    words = [(word, found) for word in WORD.findall(claim) if (found := term(word))]
    absent = {found: word for word, found in words if found not in contexts}
    count = len({found for _, found in words})
    return {
        "absent": len(absent) / count if count else 0.0,
        "absent_count": math.log1p(len(absent)),
        "absent_number": float(any(found[0].isdigit() for found in absent)),
        "absent_name": float(
            any(w[0].isupper() and not claim.startswith(w) for w in absent.values())
        ),
        "dropped_hedge": float(bool(_HEDGE.search(closest)) and not _HEDGE.search(claim)),
        "added_absolute": float(bool(_ABSOLUTE.search(claim)) and not _ABSOLUTE.search(evidence)),
    }
