"""The metrics that ask whether a text answers the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from airjudge.checks import Check, CheckKind
from airjudge.metrics.asking import ask
from airjudge.metrics.claims import SHORT, makes_claims
from airjudge.metrics.protocol import MetricOutput
from airjudge.metrics.sentences import pieces
from airjudge.metrics.words import WORD
from airjudge.providers.protocol import LlmProvider
from airjudge.results import Evidence, Source
from airjudge.samples import MetricInput

_LONGEST_PIECE = 8000  # characters, so that no provider is sent more than it can hold
_OPENING = 100
_FEW_WORDS, _MANY_WORDS = 20, 200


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
        # A bare "42" or "No." does not look like a reply, until it is called one.
        count = len(WORD.findall(input.answer))
        texts = _in_pieces(
            f"The answer is {input.answer.strip()}" if count <= SHORT else input.answer
        )
        # Judges favour long answers, relevant or not.
        words = min(max(count, _FEW_WORDS), _MANY_WORDS)
        cues = (("log_words", math.log(words / _FEW_WORDS)),)
        checks = [Check(self.kind, input.question, text, (), cues) for text in texts]
        score = max(await ask(provider, checks))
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
        chunks = input.contexts
        if not chunks:
            reason = "No contexts were retrieved."
            return MetricOutput(0.0, reason if include_reasoning else None, label="no contexts")
        scores = await self._chunk_scores(provider, input.question, chunks)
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

    async def _chunk_scores(
        self, provider: LlmProvider, question: str, chunks: Sequence[str]
    ) -> list[float]:
        """For each chunk, the probability of its most relevant piece. A blank chunk has none."""
        parts = [_in_pieces(chunk) for chunk in chunks]
        checks = [Check(self.kind, question, text) for texts in parts for text in texts]
        scores = iter(await ask(provider, checks))
        return [max(islice(scores, len(texts)), default=0.0) for texts in parts]


def _in_pieces(text: str) -> list[str]:
    return [text[start:end] for start, end in pieces(text, 0, len(text), _LONGEST_PIECE)]


def _opening(chunk: str) -> str:
    return chunk if len(chunk) <= _OPENING else chunk[:_OPENING] + "..."
