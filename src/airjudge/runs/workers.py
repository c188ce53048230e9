"""A judge spread over processes: on this machine, or on a Dask cluster.

Only calls to the judge travel. Metrics, the cache and the results stay in the calling process.
"""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Protocol, Self

from airjudge.checks import Check, Kind
from airjudge.engine.settings import Settings
from airjudge.errors import AirjudgeError, JudgeError, SetupError
from airjudge.providers.llamacpp import LlamaCppProvider
from airjudge.providers.proof import Proof
from airjudge.results import JudgeInfo
from airjudge.version import __version__


@dataclass(frozen=True)
class Call:
    """One call to a judge, with all that a worker needs to load that very judge."""

    model: str
    settings: Settings
    identity: tuple[str, ...]
    proofs: dict[Kind, Proof]
    method: str
    arguments: tuple[Any, ...]


class Processes(Protocol):
    """Runs `serve(call)` somewhere, and again elsewhere if that process dies."""

    place: str
    capacity: int
    settings: dict[str, int]

    async def run(self, call: Call) -> Any: ...

    def close(self) -> None: ...


class JudgePool:
    """Stands in for `judge`, with `workers` local processes or the Dask cluster at `scheduler`."""

    def __init__(
        self,
        judge: LlamaCppProvider,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.name, self.model = judge.name, judge.model
        self._judge = judge
        self._identity = _identity(judge)
        self._devices: set[str] = set()
        self._processes: Processes
        if scheduler and workers is None:
            from airjudge.runs.cluster import Cluster

            self._processes = Cluster(scheduler)
        elif scheduler is None and isinstance(workers, int) and workers > 0:
            from airjudge.runs.processes import LocalProcesses

            self._processes = LocalProcesses(workers)
        else:
            raise SetupError("Give either a number of workers, at least 1, or a scheduler.")

    async def check(self, checks: Sequence[Check]) -> list[str]:
        for kind in {check.kind for check in checks}:
            await self.weakness(kind)  # so that every worker corrects the same bias
        return list(await self._call("check", list(checks)))

    async def complete(self, prompt: str, schema: Any = None) -> str:
        return str(await self._call("complete", prompt, schema))

    def fingerprint(self) -> str:
        return self._judge.fingerprint() + self._processes.place

    def batches_checks(self) -> bool:
        return self._judge.batches_checks()

    def capacity(self) -> int:
        return self._processes.capacity

    async def weakness(self, kind: Kind) -> str | None:
        proved = len(self._judge.proofs)
        weakness = await self._judge.weakness(kind)
        if len(self._judge.proofs) > proved:
            self._judge.close()  # a proof may have loaded the weights here too
        return weakness

    def describe(self) -> JudgeInfo:
        info = self._judge.describe()
        settings = {k: v for k, v in asdict(self._judge.settings).items() if v is not None}
        return replace(
            info,
            device="; ".join(sorted(self._devices)) or None,
            settings=settings | self._processes.settings,
        )

    def close(self) -> None:
        self._processes.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _call(self, method: str, *arguments: Any) -> Any:
        judge = self._judge
        call = Call(judge.source, judge.settings, self._identity, judge.proofs, method, arguments)
        outcome = await self._processes.run(call)
        if isinstance(outcome, AirjudgeError):
            raise outcome
        reply, device = outcome
        self._devices.add(device)
        return reply


_loaded: dict[object, LlamaCppProvider] = {}
_loading = threading.Lock()


def serve(call: Call) -> tuple[Any, str | None] | AirjudgeError:
    """Runs in a worker. Errors are returned, since Dask logs a raising task's arguments."""
    try:
        judge = _judge_for(call)
        judge.proofs |= call.proofs
        return asyncio.run(getattr(judge, call.method)(*call.arguments)), judge.device
    except AirjudgeError as error:
        return error
    except Exception as error:
        return JudgeError(f"A worker raised {type(error).__name__}.")


def _judge_for(call: Call) -> LlamaCppProvider:
    key = (call.identity, call.settings)
    with _loading:
        if key not in _loaded:
            while _loaded:  # a cluster outlives a run, and need not keep its judge
                _loaded.popitem()[1].close()
            judge = LlamaCppProvider(call.model, **asdict(call.settings))
            if _identity(judge) != call.identity:
                raise SetupError(
                    f"A worker's {judge.model} is not this machine's. Its weights, versions and "
                    f"calibration are {', '.join(_identity(judge))}; ours are "
                    f"{', '.join(call.identity)}."
                )
            _loaded[key] = judge
        return _loaded[key]


def _identity(judge: LlamaCppProvider) -> tuple[str, ...]:
    info = judge.describe()
    return info.sha256, __version__, info.engine, info.prompts, info.calibration
