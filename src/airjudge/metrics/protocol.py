"""What a metric is."""

from collections.abc import Awaitable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from airjudge.checks import Kind
from airjudge.providers.protocol import LlmProvider
from airjudge.results import Evidence
from airjudge.samples import MetricInput


@dataclass(frozen=True, slots=True)
class MetricOutput:
    """A score in 0..1, or `skipped=True` with the reason in `reasoning`."""

    score: float | None = None
    reasoning: str | None = None
    skipped: bool = False
    label: str | None = None
    evidence: tuple[Evidence, ...] = ()


class Metric(Protocol):
    """rageval's metric. `score` may be async or plain.

    Two more attributes are optional: `fields`, the names of the `MetricInput` fields that it
    reads, and `kind`, the kind of check that it asks.
    """

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False, /
    ) -> MetricOutput | Awaitable[MetricOutput]: ...


def required_fields(metrics: Iterable[Any]) -> set[str]:
    """The fields that these metrics say that they read. One that does not say demands none."""
    read = {field for metric in metrics for field in getattr(metric, "fields", ())}
    return {"question", *read} - {"ground_truth"}  # without one, a metric is skipped


def kind_of(metric: Any) -> Kind | None:
    """The kind of check that a metric says that it asks."""
    return getattr(metric, "kind", None)
