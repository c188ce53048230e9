"""The provider that judges in this process, through llama.cpp."""

import hashlib
import json
import logging
import os
import threading
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from airjudge.checks import Check, Kind
from airjudge.engine import encoder, native
from airjudge.engine.settings import Settings, usable_cores
from airjudge.engine.threads import Threads
from airjudge.errors import SetupError
from airjudge.models.catalogue import default_judge
from airjudge.models.store import locate
from airjudge.providers import proof, wording
from airjudge.providers.calibration import Constants, probability
from airjudge.providers.chat import ChatJudge
from airjudge.providers.t5 import T5Judge
from airjudge.results import JudgeInfo
from airjudge.version import __version__

if TYPE_CHECKING:
    from pydantic import BaseModel


_log = logging.getLogger("airjudge")
_NO_FREEFORM = (
    "{} answers only yes/no checks and cannot follow a free-form prompt. "
    "Use a Criterion, or a chat judge such as qwen3-4b."
)


class LlamaCppProvider:
    """A judge from the catalogue, or any GGUF file by its path.

    The weights load at the first judgement. It may be called from any task or thread.
    """

    name = "llama.cpp"

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threads: int | None = None,
        gpu_layers: int | None = None,
        context_size: int | None = None,
        gpu: int | None = None,
    ) -> None:
        self.settings = Settings(threads, gpu_layers, context_size, gpu)
        self._default = default_judge()
        self.file = locate(self._default if model is None else model)
        self.model = self.file.name
        self.source = self.model if model in (None, self.model) else str(self.file.path)
        """The name or path by which another process finds the same judge."""
        self.proofs: dict[Kind, proof.Proof] = {}
        self.device: str | None = None
        """Where the weights were placed, once they have been loaded."""
        self._judge: T5Judge | ChatJudge | None = None
        self._lanes = 1 if self.batches_checks() else encoder.lanes(self.settings)
        self._threads = Threads(self._lanes)
        self._lock = threading.RLock()

    async def check(self, checks: Sequence[Check]) -> list[str]:
        """For each check, a reply whose score is the calibrated probability of yes."""

        def work() -> list[str]:
            constants = {check.kind: self._constants(check.kind) for check in checks}
            return [
                json.dumps({"score": round(probability(constants[c.kind], odds, c.cues), 6)})
                for c, odds in zip(checks, self._loaded().log_odds(checks), strict=True)
            ]

        return await self._threads.run(work)

    async def log_odds(self, checks: Sequence[Check]) -> list[float]:
        """The judge's own log-odds of yes, before any calibration."""
        return await self._threads.run(lambda: self._loaded().log_odds(checks))

    async def complete(self, prompt: str, schema: "type[BaseModel] | None" = None) -> str:
        """Valid JSON: a score, with reasoning if the prompt asks for it, or else `schema`."""
        if not self.batches_checks():
            raise SetupError(_NO_FREEFORM.format(self.model))
        shape = schema.model_json_schema() if schema else None
        return await self._threads.run(lambda: self._complete(prompt, shape))

    def batches_checks(self) -> bool:
        return self._style == "chat"

    def capacity(self) -> int:
        return 2 * self._lanes  # one is judged while the next is prepared

    async def prove(self, kind: Kind) -> proof.Proof | None:
        """The judge's results on the built-in cases. None if it does not take this kind at all."""
        if kind == "freeform" and not self.batches_checks():
            return None
        if kind in self.proofs:
            return self.proofs[kind]
        return await self._threads.run(lambda: self._proof(kind))

    async def weakness(self, kind: Kind) -> str | None:
        if kind in self._catalogued and self.model == self._default:
            return None
        result = await self.prove(kind)
        return str(result) if result and not result.passed else None

    def fingerprint(self) -> str:
        machine = (native.cpu_features(), native.gpus(), self.settings.gpu_layers)
        return _digest(self._identity, self._catalogued, machine, self.settings.context_size)

    def describe(self) -> JudgeInfo:
        settings = {**asdict(self.settings), "threads": self.settings.threads or usable_cores()}
        entry = self.file.entry
        return JudgeInfo(
            sha256=self.file.sha256,
            quantization=entry.quantization if entry else self._header.quantization,
            engine=native.VERSION,
            prompts=self._prompts,
            calibration=_digest(self._catalogued, proof.source())[:12],
            device=self.device,
            settings={name: value for name, value in settings.items() if value is not None},
            agreement=dict(entry.agreement) if entry else {},
        )

    def close(self) -> None:
        """Free the weights. The next judgement loads them again."""
        self._threads.wait_alone(self._unload)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _header(self) -> native.Header:
        return native.read_header(self.file.path)

    @cached_property
    def _style(self) -> str:
        if self.file.entry:
            return self.file.entry.style
        return "t5" if self._header.architecture == "t5" else "chat"

    @property
    def _catalogued(self) -> dict[str, dict[str, float]]:
        return self.file.entry.calibration if self.file.entry else {}

    @property
    def _prompts(self) -> str:
        t5 = (wording.T5, wording.T5_DOUBTS, wording.T5_LONGEST_REPLY)
        return _digest(wording.CHAT if self.batches_checks() else t5)[:12]

    @property
    def _identity(self) -> str:
        return _digest(self.file.sha256, self._prompts, proof.source(), native.VERSION, __version__)

    # The methods below run only in the provider's own threads.

    def _loaded(self) -> T5Judge | ChatJudge:
        with self._lock:
            if self._judge is None:
                model = native.Model(self.file.path, self.settings)
                if (model.header.architecture == "t5") == self.batches_checks():
                    raise SetupError(
                        f"{self.model} is not a {self._style} model, as its entry says."
                    )
                style = ChatJudge if self.batches_checks() else T5Judge
                self._judge = style(model, self._threads.pause)
                self.device = model.device
            return self._judge

    def _unload(self) -> None:
        if self._judge:
            self._judge.close()
            self._judge = None

    def _complete(self, prompt: str, schema: dict[str, Any] | None) -> str:
        judge = self._loaded()
        assert isinstance(judge, ChatJudge)
        return judge.complete(prompt, schema)

    def _constants(self, kind: Kind) -> Constants:
        return self._catalogued.get(kind) or self._proof(kind).constants

    def _proof(self, kind: Kind) -> proof.Proof:
        def run() -> proof.Proof:
            _log.info("Testing %s on %s checks. This happens once.", self.model, kind)
            return proof.Proof.run(
                kind,
                self._loaded().log_odds,
                lambda prompt: json.loads(self._complete(prompt, None))["score"],
            )

        with self._lock:
            if kind not in self.proofs:
                self.proofs[kind] = proof.remembered(self._identity, kind, run)
        return self.proofs[kind]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
