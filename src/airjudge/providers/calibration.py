"""A judge's raw log-odds to a probability."""

import math
from collections.abc import Iterable, Mapping

Constants = Mapping[str, float]
"""`slope` and `bias` for the judge's log-odds, and a weight for any of a check's cues."""

_SUREST = 30.0


def probability(
    constants: Constants, log_odds: float, cues: Iterable[tuple[str, float]] = ()
) -> float:
    total = constants.get("slope", 1.0) * log_odds + constants.get("bias", 0.0)
    total += sum(constants.get(name, 0.0) * value for name, value in cues)
    return 1 / (1 + math.exp(-max(total, -_SUREST)))
