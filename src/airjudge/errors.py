"""Every error that airjudge raises on purpose."""

from collections.abc import Mapping
from typing import Any


class AirjudgeError(Exception):
    """The base class. Its message is written for the user and needs no traceback."""


class InputError(AirjudgeError, ValueError):
    """A dataset, file or argument is wrong."""


class SetupError(AirjudgeError):
    """The machine is not ready: a missing judge, package or GPU, or a full disk. Ends a run."""


class WeakJudgeError(SetupError):
    """The judge cannot tell true from false on a kind of check that the run needs."""


class JudgeError(AirjudgeError):
    """One judgement could not be made. Fails that score, not the run; never quotes user text."""


class UnreadableTextError(JudgeError):
    """The judge cannot read this text, so asking again would fail again."""


class ScoreParseError(JudgeError, ValueError):
    """A judge's reply holds no valid score."""


class ThresholdError(AirjudgeError):
    """A run missed a threshold. `failures` maps each metric to why; `result` is the whole run."""

    def __init__(self, failures: Mapping[str, Any], result: Any) -> None:
        super().__init__("; ".join(str(failure) for failure in failures.values()))
        self.failures = dict(failures)
        self.result = result
