"""The metrics that ask whether the contexts support a text's claims."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal

from airjudge.checks import Check, CheckKind
from airjudge.metrics.asking import ask
from airjudge.metrics.claims import Claim, claims
from airjudge.metrics.cues import cues
from airjudge.metrics.evidence import Contexts
from airjudge.metrics.protocol import MetricOutput
from airjudge.metrics.words import terms, words_by_term
from airjudge.providers.protocol import LlmProvider
from airjudge.results import Evidence, Source
from airjudge.samples import MetricInput


@dataclass(frozen=True)
class ClaimSupport:
    name: str
    description: str
    judged: Literal["answer", "ground_truth"]
    kind: ClassVar[CheckKind] = "support"

    @property
    def fields(self) -> tuple[str, ...]:
        return ("question", self.judged, "contexts")

    async def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False
    ) -> MetricOutput:
        text, what = getattr(input, self.judged), self.judged.replace("_", " ")
        if not text or text.isspace():
            return MetricOutput(reasoning=f"The sample has no {what}.", skipped=True)
        if not (found := claims(text)):
            return MetricOutput(reasoning=f"The {what} makes no claim.", skipped=True)
        contexts = _index(tuple(input.contexts))
        if contexts:
            topic = terms(input.question)
            plans = [_plan(claim, input.question, topic, contexts) for claim in found]
            scores = await ask(provider, [check for check, _ in plans])
            evidence = tuple(
                Evidence(score, claim.text, claim.start, claim.end, source)
                for claim, score, (_, source) in zip(found, scores, plans, strict=True)
            )
        else:
            evidence = tuple(Evidence(0.0, claim.text, claim.start, claim.end) for claim in found)
        return MetricOutput(
            math.fsum(verdict.probability for verdict in evidence) / len(evidence),
            _reasoning(evidence) if include_reasoning else None,
            label=None if contexts else "no contexts",
            evidence=evidence,
        )


_index = lru_cache(maxsize=1)(Contexts)  # faithfulness and recall follow each other on a sample


def _plan(
    claim: Claim, question: str, topic: list[str], contexts: Contexts
) -> tuple[Check, Source]:
    stated = (
        f'The answer to the question "{question}" is "{claim.text}"' if claim.short else claim.text
    )
    words = words_by_term(claim.text)
    places = contexts.select([*topic, *words] if claim.short else words, topic)
    evidence, source = contexts.text(places), contexts.source(places[0])
    measures = cues(claim.text, words, source.text, evidence, contexts)
    return Check("support", stated, evidence, contexts.chunks, tuple(measures.items())), source


def _reasoning(evidence: tuple[Evidence, ...]) -> str:
    weak = [verdict for verdict in evidence if verdict.unsupported]
    lines = [f"Supported claims: {len(evidence) - len(weak)} of {len(evidence)}."]
    for verdict in weak or [min(evidence, key=lambda verdict: verdict.probability)]:
        source = verdict.source
        closest = f'Closest, in chunk {source.chunk}: "{source.text}"' if source else "No contexts."
        grade = "Unsupported" if weak else "Weakest"
        lines.append(f'{grade} ({verdict.probability:.2f}): "{verdict.claim}" {closest}')
    return "\n".join(lines)
