"""The provider as metrics see it in a run: each judgement is made once, and saved."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

from airjudge.checks import Check, Kind
from airjudge.errors import UnreadableTextError, WeakJudgeError
from airjudge.metrics.asking import ask
from airjudge.providers.protocol import LlmProvider, LocalJudge
from airjudge.runs.cache import Cache
from airjudge.version import __version__

T = TypeVar("T")


class RunJudge:
    """One run's provider, with its cache and its limit on calls in flight."""

    def __init__(
        self, provider: LlmProvider, cache: Cache, *, calls: int, keep_text: bool, allow_weak: bool
    ) -> None:
        self.provider = provider
        self.local = provider if isinstance(provider, LocalJudge) else None
        self.cache = cache
        self.loop = asyncio.get_running_loop()
        self.weak_checks: dict[str, str] = {}
        self.batches = bool(self.local and self.local.batches_checks())
        self._keep_text = keep_text
        self._allow_weak = allow_weak
        self._calls = asyncio.Semaphore(calls)
        self._running: dict[bytes, asyncio.Task[str]] = {}
        self._proved: set[Kind] = set()
        fingerprint = getattr(provider, "fingerprint", lambda: None)()
        self._salt = _digest([provider.name, provider.model, fingerprint, __version__])

    async def require(self, kind: Kind, metrics: Sequence[str]) -> None:
        """Refuse a judge that cannot tell true from false on this kind of check."""
        if self.local and kind not in self._proved:
            if weakness := await self.local.weakness(kind):
                if not self._allow_weak:
                    raise WeakJudgeError(
                        f"{self.local.model} is refused for {', '.join(metrics)}. It cannot tell "
                        f"true from false on {kind} checks: {weakness}. Choose another judge or "
                        "other metrics, or pass --allow-weak-judge (allow_weak_judge=True)."
                    )
                self.weak_checks[kind] = weakness
            self._proved.add(kind)

    async def scores(self, checks: Sequence[Check]) -> list[float]:
        """Checks whose replies can depend on each other are asked, and saved, as one."""
        if self.local and not self.batches:  # it reads only the selected evidence
            checks = [check._replace(contexts=()) for check in checks]
        shared = {texts: _digest(texts).hex() for texts in {c.contexts for c in checks} if texts}
        units = [checks] if self.batches else [[check] for check in checks]
        asked = []
        for unit in units:
            named = [(c.kind, c.subject, c.text, c.cues, shared.get(c.contexts)) for c in unit]
            asked.append(self._once(_digest(named, self._salt), self._ask, unit))
        scores = []
        for saved in await _all(asked):
            match json.loads(saved):
                case {"unreadable": reason}:
                    raise UnreadableTextError(reason)
                case numbers:
                    scores += numbers
        return scores

    async def complete(self, prompt: str, used: list[bytes], *args: Any, **options: Any) -> str:
        """`used` collects the keys of saved replies, for `forget`."""

        async def call(prompt: str) -> str:
            async with self._calls:
                return json.dumps(await self.provider.complete(prompt, *args, **options))

        extras = [_describe(value) for value in (*args, *options.values())]
        key = _digest([prompt, extras, list(options)], self._salt)
        used.append(key)
        if not (self._keep_text or self.local):
            return str(json.loads(await call(prompt)))
        keep = (lambda _: True) if self._keep_text else _is_bare_score
        [saved] = await _all([self._once(key, call, prompt, keep)])
        return str(json.loads(saved))

    def forget(self, keys: Sequence[bytes]) -> None:
        """Let a later run ask again for replies that a metric could not use."""
        if not self.local:  # a local judge would only repeat itself
            for key in keys:
                self.cache.forget(key)

    async def stop(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _ask(self, checks: Sequence[Check]) -> str:
        async with self._calls:
            try:
                return json.dumps(await ask(self.provider, checks))
            except UnreadableTextError as error:
                return json.dumps({"unreadable": str(error)})

    def _once(
        self,
        key: bytes,
        call: Callable[[Any], Awaitable[str]],
        argument: Any,
        keep: Callable[[str], bool] = lambda _: True,
    ) -> str | asyncio.Task[str]:
        """The saved value, or the one task that is making it."""

        async def make() -> str:
            try:
                value = await call(argument)
                if keep(value):
                    self.cache.put(key, value)
                return value
            finally:
                del self._running[key]

        if key not in self._running:
            if (saved := self.cache.get(key)) is not None:
                return saved
            self._running[key] = asyncio.create_task(make())
        return self._running[key]


class SampleBatch:
    """Joins the checks that a sample's metrics ask at once, so its contexts are read once."""

    def __init__(self, judge: RunJudge) -> None:
        self.judge = judge
        self._waiting: list[Check] = []
        self._batch: asyncio.Task[dict[Check, float]] | None = None

    async def scores(self, checks: Sequence[Check]) -> list[float]:
        if not self.judge.batches:
            return await self.judge.scores(checks)
        self._waiting += checks
        # The task starts only after every metric that is ready to run has had its turn.
        self._batch = self._batch or asyncio.create_task(self._send())
        scores = await self._batch
        return [scores[check] for check in checks]

    async def _send(self) -> dict[Check, float]:
        checks = list(dict.fromkeys(self._waiting))
        self._waiting, self._batch = [], None
        return dict(zip(checks, await self.judge.scores(checks), strict=True))


class MetricProvider:
    """What one metric is handed for one sample. It may be used from any thread's event loop."""

    def __init__(self, batch: SampleBatch, metric: str) -> None:
        self.used: list[bytes] = []
        self._batch, self._judge, self._metric = batch, batch.judge, metric

    def __getattr__(self, name: str) -> Any:
        return getattr(self._judge.provider, name)

    async def check(self, checks: Sequence[Check]) -> list[str]:
        scores = await self._in_run_loop(self._batch.scores(checks))
        return [f'{{"score": {score}}}' for score in scores]

    async def complete(self, prompt: str, *args: Any, **options: Any) -> str:
        await self._in_run_loop(self._judge.require("freeform", [self._metric]))
        return await self._in_run_loop(self._judge.complete(prompt, self.used, *args, **options))

    def _in_run_loop(self, work: Coroutine[Any, Any, T]) -> Awaitable[T]:
        if asyncio.get_running_loop() is self._judge.loop:
            return work
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._judge.loop))


async def _all(values: Sequence[str | asyncio.Task[str]]) -> list[str]:
    """Waits for every task before raising. Tasks are shared, so a cancelled caller spares them."""
    if tasks := {value for value in values if not isinstance(value, str)}:
        await asyncio.shield(asyncio.gather(*tasks, return_exceptions=True))
    return [value if isinstance(value, str) else value.result() for value in values]


def _digest(value: object, salt: bytes = b"") -> bytes:
    return hashlib.sha256(salt + json.dumps(value).encode()).digest()


def _describe(value: Any) -> object:
    return value.model_json_schema() if hasattr(value, "model_json_schema") else repr(value)


def _is_bare_score(saved: str) -> bool:
    reply = json.loads(json.loads(saved))
    return isinstance(reply, dict) and list(reply) == ["score"] and type(reply["score"]) is float
