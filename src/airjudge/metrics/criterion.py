"""A custom metric that is one yes/no question."""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path

from airjudge.checks import Check, CheckKind
from airjudge.errors import InputError
from airjudge.metrics.asking import ask
from airjudge.metrics.protocol import MetricOutput
from airjudge.metrics.sentences import pieces
from airjudge.providers.protocol import LlmProvider
from airjudge.samples import MetricInput

_TITLES = {
    "question": "Question",
    "contexts": "Context",
    "ground_truth": "Ground truth",
    "answer": "Answer",
}
_WORDS = {
    "question": ("question", "query"),
    "contexts": ("context", "passage", "chunk"),
    "ground_truth": ("ground truth", "groundtruth", "reference answer"),
    "answer": ("answer", "response", "reply"),
}
_LONGEST_PIECE = 24_000


class Criterion:
    """Scores the probability of "yes" to `question`.

    The judge sees only `fields`. Left out, they are those that the question names ("the answer",
    "the question", "the contexts", "the ground truth"), or else the answer alone.
    """

    kind: CheckKind = "criterion"

    def __init__(self, name: str, question: str, fields: Sequence[str] | None = None) -> None:
        if not isinstance(question, str) or not question.strip():
            raise InputError(f"The criterion {name!r} needs a yes/no question.")
        question = " ".join(question.split())  # pasted text brings no-break spaces
        if fields is None:
            asked = question.casefold()
            named = [field for field, words in _WORDS.items() if any(w in asked for w in words)]
            fields = named or ["answer"]
        given = [fields] if isinstance(fields, str) else fields
        wanted = {"ground_truth" if field == "groundTruth" else field for field in given}
        if not wanted or wanted - set(_TITLES):
            raise InputError(
                f"The fields of the criterion {name!r} must be among "
                "question, answer, contexts and groundTruth."
            )
        self.name = name
        self.description = self.question = question
        self.fields = tuple(field for field in _TITLES if field in wanted)

    async def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False
    ) -> MetricOutput:
        if "ground_truth" in self.fields and not input.ground_truth:
            return MetricOutput(reasoning="The sample has no ground truth.", skipped=True)
        shown = {field: getattr(input, field) for field in self.fields}
        if "contexts" in shown:
            shown["contexts"] = "\n".join(input.contexts)
        text = "\n\n".join(f"{_TITLES[field]}: {value}" for field, value in shown.items())
        spans = pieces(text, 0, len(text), _LONGEST_PIECE)
        score = max(
            await ask(provider, [Check(self.kind, self.question, text[a:b]) for a, b in spans])
        )
        reasoning = f"{self.question} Yes, with probability {score:.2f}."
        label = "yes" if score >= 0.5 else "no"
        return MetricOutput(score, reasoning if include_reasoning else None, label=label)


def load_criteria(path: str | os.PathLike[str]) -> list[Criterion]:
    """Read a TOML file with a table for each criterion: `[name]`, `question` and `fields`."""
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from error
    shape = (
        'Write each criterion as a table: [polite] and under it question = "Is the answer polite?"'
    )
    if not tables:
        raise InputError(f"{path} has no criteria. {shape}")
    criteria = []
    for name, table in tables.items():
        try:
            criteria.append(Criterion(name, **table))
        except TypeError as error:
            raise InputError(
                f"{path}: {name!r} must have a `question`, and may have a list of `fields`. {shape}"
            ) from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    return criteria
