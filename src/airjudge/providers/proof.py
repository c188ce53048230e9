"""Whether a judge can tell true from false, on a built-in set of model-labelled checks."""

import json
import math
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from statistics import fmean, pvariance
from typing import Any, Self

from airjudge.checks import Check, Kind
from airjudge.errors import SetupError
from airjudge.files import home, replacing

LEAST_AUROC = 0.8
_LEAST_GAP = 0.05  # between mean scores of free-form replies, which are reported uncorrected
_TYPICAL_LOG_ODDS = 3.0


@cache
def source() -> str:
    return files(__package__).joinpath("proof.toml").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Proof:
    """A judge's raw outputs on the true and the false cases of one kind."""

    kind: Kind
    true: list[float]
    false: list[float]

    @classmethod
    def run(
        cls,
        kind: Kind,
        log_odds: Callable[[Sequence[Check]], list[float]],
        score: Callable[[str], float],
    ) -> Self:
        true, false = [], []
        for case in tomllib.loads(source())[kind]:
            if kind == "freeform":
                outputs = [score(_prompt(case, side)) for side in ("true", "false")]
            else:
                outputs = log_odds([_check(kind, case, side) for side in ("true", "false")])
            true.append(outputs[0])
            false.append(outputs[1])
        return cls(kind, true, false)

    @property
    def auroc(self) -> float:
        """How often a true case outranks a false one."""
        return fmean((t > f) + (t == f) / 2 for t in self.true for f in self.false)

    @property
    def passed(self) -> bool:
        gap = fmean(self.true) - fmean(self.false)
        return self.auroc >= LEAST_AUROC and gap >= _LEAST_GAP

    @property
    def constants(self) -> dict[str, float]:
        """Centres the judge between its true and false cases, and scales by how far apart they are.

        This is the linear discriminant, capped because a few easy cases overstate certainty.
        """
        high, low = fmean(self.true), fmean(self.false)
        if high <= low:
            return {"slope": 1.0, "bias": -(high + low) / 2}
        variance = (pvariance(self.true) + pvariance(self.false)) / 2
        slope = min(
            (high - low) / variance if variance else math.inf, 2 * _TYPICAL_LOG_ODDS / (high - low)
        )
        return {"slope": slope, "bias": -slope * (high + low) / 2}

    def __str__(self) -> str:
        unit = "score" if self.kind == "freeform" else "log-odds"
        return (
            f"AUROC {self.auroc:.2f} on {2 * len(self.true)} built-in cases, where {LEAST_AUROC} "
            f"passes and 0.5 is chance; mean {unit} {fmean(self.true):.2f} when true and "
            f"{fmean(self.false):.2f} when false"
        )


def remembered(key: str, kind: Kind, run: Callable[[], Proof]) -> Proof:
    """Run a proof only if none is saved under this key. It can always be run again."""
    path = home() / "proofs" / f"{key}-{kind}.json"
    with suppress(OSError, ValueError, TypeError):
        return Proof(**json.loads(path.read_bytes()))
    proof = run()
    with suppress(OSError, SetupError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(proof)), encoding="ascii")
    return proof


def _check(kind: Any, case: dict[str, str], side: str) -> Check:
    if kind == "support":
        return Check(kind, case[side], case["text"], (case["text"],))
    return Check(kind, case["question"], case[side])


def _prompt(case: dict[str, str], side: str) -> str:
    return (
        f"{case['task']}\n\n{case[side]}\n\n"
        'Reply with one JSON object and nothing else:\n{"score": <a number from 0.0 to 1.0>}'
    )
