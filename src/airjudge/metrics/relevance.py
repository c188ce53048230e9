"""The metrics that ask whether a text answers the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from airjudge.checks import Check, CheckKind
from airjudge.metrics.asking import ask
from airjudge.metrics.baseline import chunk_overlap
from airjudge.metrics.claims import makes_claims
from airjudge.metrics.protocol import MetricOutput
from airjudge.metrics.sentences import pieces
from airjudge.providers.protocol import LlmProvider
from airjudge.results import Evidence, Source
from airjudge.samples import MetricInput

_LONGEST_PIECE = 8000  # characters, so that no provider is sent more than it can hold
_OPENING = 160


class AnswerRelevance:
    name = "answerRelevance"
    description = "The probability that the answer addresses the question."
    kind: CheckKind = "answer"
    fields = ("question", "answer")

    async def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False
    ) -> MetricOutput:
        if not makes_claims(input.answer):
            reason = "The answer is empty, or declines to answer."
            return MetricOutput(0.0, reason if include_reasoning else None, label="no answer")
        [score] = await _best_pieces(provider, self.kind, input.question, [input.answer], ())
        reasoning = f"The answer addresses the question with probability {score:.2f}."
        return MetricOutput(score, reasoning if include_reasoning else None)


@dataclass(frozen=True)
class ChunkRelevance:
    """Both context metrics. Their checks are the same, so a run asks them once."""

    name: str
    description: str
    best_only: bool
    kind: ClassVar[CheckKind] = "passage"
    fields: ClassVar[tuple[str, ...]] = ("question", "contexts")

    async def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False
    ) -> MetricOutput:
        chunks = tuple(input.contexts)
        if not chunks:
            reason = "No contexts were retrieved."
            return MetricOutput(0.0, reason if include_reasoning else None, label="no contexts")
        scores = await _best_pieces(provider, self.kind, input.question, chunks, chunks)
        shown = [scores.index(max(scores))] if self.best_only else range(len(chunks))
        evidence = tuple(
            Evidence(scores[at], source=Source(at + 1, _opening(chunks[at]))) for at in shown
        )
        reasoning = None
        if include_reasoning:
            listed = "; ".join(f"chunk {at + 1}: {scores[at]:.2f}" for at in shown)
            reasoning = f"{'The best is' if self.best_only else 'Relevance of'} {listed}."
        score = math.fsum(scores[at] for at in shown) / len(shown)
        return MetricOutput(score, reasoning, evidence=evidence)


async def _best_pieces(
    provider: LlmProvider,
    kind: CheckKind,
    question: str,
    texts: Sequence[str],
    contexts: tuple[str, ...],
) -> list[float]:
    """For each text, the probability of its most relevant piece. A blank text has none."""
    parts = [
        [text[start:end] for start, end in pieces(text, 0, len(text), _LONGEST_PIECE)]
        for text in texts
    ]
    contexts = tuple(chunk.strip() for chunk in contexts)
    checks = [
        Check(
            kind,
            question,
            part,
            contexts,
            (("overlap", chunk_overlap(question, part)),) if contexts else (),
        )
        for text in parts
        for part in text
    ]
    scores = iter(await ask(provider, checks))
    return [max(islice(scores, len(text)), default=0.0) for text in parts]


def _opening(chunk: str) -> str:
    return chunk if len(chunk) <= _OPENING else chunk[:_OPENING] + "…"
