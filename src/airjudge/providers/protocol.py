"""What a judge must offer, and what more it may offer."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from airjudge.checks import Check, Kind
from airjudge.results import JudgeInfo


@runtime_checkable
class LlmProvider(Protocol):
    """rageval's provider. Any such object works with every metric."""

    @property
    def name(self) -> str: ...

    @property
    def model(self) -> str: ...

    async def complete(self, prompt: str) -> str: ...


class CheckProvider(LlmProvider, Protocol):
    """A provider that answers checks itself, in place of one `complete` call for each."""

    async def check(self, checks: Sequence[Check]) -> list[str]:
        """One JSON reply for each check, in order."""
        ...


@runtime_checkable
class LocalJudge(CheckProvider, Protocol):
    """A provider that knows its own weights."""

    def fingerprint(self) -> str:
        """A digest of all that decides its replies. Loads no weights."""
        ...

    def batches_checks(self) -> bool:
        """Whether it reads a check's `contexts`, once for all the checks of a call."""
        ...

    def capacity(self) -> int:
        """How many calls in flight keep it busy."""
        ...

    async def weakness(self, kind: Kind) -> str | None:
        """The evidence that it cannot judge this kind, or None. Proved once, then remembered."""
        ...

    def describe(self) -> JudgeInfo: ...

    def close(self) -> None:
        """Free the weights. The next judgement loads them again."""
        ...
