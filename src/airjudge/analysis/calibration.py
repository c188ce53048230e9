"""A user's own calibration: for each metric, a curve from the judge's scores to their labels."""

import hashlib
import json
import math
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from airjudge.errors import InputError
from airjudge.files import replacing
from airjudge.results import JudgeInfo, SampleResult

FORMAT_VERSION = 1
_EDGE = 1e-4


def logit(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return math.log(score / (1 - score))


@dataclass(frozen=True, slots=True)
class Curve:
    """A straight line in log-odds. It rises, so it never reorders samples."""

    slope: float
    bias: float

    def __post_init__(self) -> None:
        if not (0 < self.slope < math.inf and math.isfinite(self.bias)):
            raise ValueError("a curve needs a positive slope and a finite bias")

    def __call__(self, score: float) -> float:
        if score == 0:  # set by rule, as for no contexts, and not by the judge
            return score
        return (1 + math.tanh((self.slope * logit(score) + self.bias) / 2)) / 2


@dataclass(frozen=True)
class Calibration:
    judge: dict[str, str]
    """What it was fitted on. It means nothing for another judge."""
    curves: dict[str, Curve]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            saved = json.loads(Path(path).read_bytes())
            newer = saved["formatVersion"] > FORMAT_VERSION
            if not newer:
                curves = {name: Curve(**curve) for name, curve in saved["curves"].items()}
                return cls(dict(saved["judge"]), curves)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{path} is not a calibration file. `airjudge agreement --save` writes one."
            ) from error
        raise InputError(f"{path} was written by a newer airjudge. Upgrade to use it.")

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as draft:
            draft.write_text(self._json(), encoding="ascii")

    @property
    def digest(self) -> str:
        return hashlib.sha256(self._json().encode()).hexdigest()[:12]

    def require_judge(self, model: str, info: JudgeInfo | None) -> None:
        used = identify(model, info)
        compared = [key for key in self.judge | used if key != "model" or not info]
        if differing := [key for key in compared if self.judge.get(key) != used.get(key)]:
            raise InputError(
                f"The calibration was fitted on {self.judge.get('model')}, and this judge differs "
                f"in: {', '.join(differing)}. Fit it again with `airjudge agreement --save`."
            )

    def apply(self, sample: SampleResult) -> SampleResult:
        scores = {
            name: self.curves[name](score) if name in self.curves else score
            for name, score in sample.scores.items()
        }
        return replace(sample, scores=scores)

    def _json(self) -> str:
        saved = {"formatVersion": FORMAT_VERSION, **asdict(self)}
        return json.dumps(saved, indent=2, sort_keys=True) + "\n"


def identify(model: str, info: JudgeInfo | None) -> dict[str, str]:
    if info is None:
        return {"model": model}
    exact = {"sha256": info.sha256, "prompts": info.prompts, "calibration": info.calibration}
    return {"model": model, **exact}
