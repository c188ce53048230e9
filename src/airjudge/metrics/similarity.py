"""rageval's helper for metrics built on embeddings."""

import math
from collections.abc import Sequence

from airjudge.errors import InputError


def cosine_similarity(a: Sequence[float], b: Sequence[float]) -> float:
    """The cosine of the angle between two vectors, in -1..1. It is 0 if either has no length."""
    if len(a) != len(b):
        raise InputError(f"The vectors differ in size: {len(a)} and {len(b)}.")
    size_a, size_b = math.hypot(*a), math.hypot(*b)
    if not math.isfinite(size_a) or not math.isfinite(size_b):
        raise InputError("The vectors must hold only finite numbers.")
    if not size_a or not size_b:
        return 0.0
    cosine = math.fsum(x / size_a * (y / size_b) for x, y in zip(a, b, strict=True))
    return max(-1.0, min(1.0, cosine))
