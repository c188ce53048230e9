"""What is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class MetricInput:
    """The part of a sample that a metric sees."""

    question: str
    answer: str = ""
    contexts: Sequence[str] = ()
    ground_truth: str | None = None


@dataclass(frozen=True, slots=True)
class Sample(MetricInput):
    """One row of a dataset. `labels` holds people's scores by metric, for `agreement`."""

    id: str | None = None
    tenant_id: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, float] = field(default_factory=dict)
