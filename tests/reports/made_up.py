"""Results built by hand, so that reports are tested without a judge."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from airjudge.results import (
    Detail,
    EvaluationResult,
    Evidence,
    JudgeInfo,
    Meta,
    SampleResult,
    Source,
    Step,
)

JUDGE = JudgeInfo("a" * 64, "Q8_0", "0.3.38", "p1", "c1", None, {"n_ctx": 512}, {"a-set": 0.86})
META = Meta(
    0,
    [],
    "llama.cpp",
    "tiny",
    "2030-01-02T03:04:05Z",
    "2030-01-02T03:04:07Z",
    2000,
    "0.1.0",
    "d" * 64,
    JUDGE,
)

AWKWARD = [
    *"\x00\x07\x1b\x7f\x85\x9b\u202e\u2066\u2028\ud800\uffff\t\r\n",
    *"\"',;|\\`*_#&<>{}[]$~ é中😀",
    *["\r\n", "\x1b[31m", "\x1b]0;title\x07", "=1+1", "@SUM(A1)", "-2+3", "+cmd", "word", "1. "],
    *["</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "]]>", "&amp;", "{{ 7*7 }}"],
    *["[a](http://localhost/)", "![a](b)", "www.example.com", "---", "__proto__", "    "],
]


def sample(id: str | None = None, question: str | None = None, **scores: Any) -> SampleResult:
    """A sample whose keywords are scores, or "skipped" or "failed"."""
    details = {
        name: Detail(score, f"it was {score}") if isinstance(score, str) else Detail("scored")
        for name, score in scores.items()
    }
    scored = {name: score for name, score in scores.items() if not isinstance(score, str)}
    return SampleResult(f"About {id}?" if question is None else question, scored, details, id)


def run(samples: Sequence[SampleResult], **meta: Any) -> EvaluationResult:
    metrics = list(dict.fromkeys(name for each in samples for name in each.details))
    meta = {"total_samples": len(samples), "metrics": metrics, **meta}
    return EvaluationResult(list(samples), replace(META, **meta))


def typical(**meta: Any) -> EvaluationResult:
    """A good answer, one with an invented claim inside a fair score, and one not judged."""
    source = Source(2, "Refunds take 5 days.", "Billing. ", " Ask us.")
    claims = (
        Evidence(0.98, "Refunds take 5 days.", 2, 22, source),
        Evidence(0.22, "We add a voucher.", 23, 40, source),
    )
    invented = sample("refund", faithfulness=0.6, answerRelevance=0.9)
    invented.details["faithfulness"] = Detail("scored", evidence=claims, unsupported_claims=1)
    good = sample("hours", faithfulness=1.0, answerRelevance=0.8)
    good.details["faithfulness"] = Detail("scored", unsupported_claims=0)
    return run(
        [
            replace(good, tenant_id="north"),
            replace(
                invented, answer="😀 Refunds take 5 days. We add a voucher.", tenant_id="south"
            ),
            sample("broken", faithfulness="skipped", answerRelevance="failed"),
        ],
        **meta,
    )


def full(text: str, name: str = "m", id: str = "s1") -> SampleResult:
    """A sample with `text` in every field that can hold a sample's text."""
    evidence = (Evidence(0.1, text, 0, len(text), Source(1, text, text, text)),)
    details = {
        name: Detail("scored", None, text, evidence, 1, {text: text}),
        "chunks": Detail("scored", evidence=(Evidence(0.3, source=Source(1, text)),)),
        "skips": Detail("skipped", text),
        "fails": Detail("failed", text),
    }
    return SampleResult(
        question=text,
        scores={name: 0.1, "chunks": 0.3},
        details=details,
        id=id,
        answer=text,
        ground_truth=text,
        reasoning={name: text},
        tenant_id=id,
        metadata={text: [text, None], "snake_case": {"a_b": 2**63}},
        steps=(Step(text, {text: text}, None, "2030-01-02T03:04:05Z", 1.5, text),),
    )


def awkward(seed: int) -> EvaluationResult:
    """Markup, formulas and controls wherever a user's text can be."""
    chance = random.Random(seed)

    def text() -> str:
        return "".join(chance.choices(AWKWARD, k=chance.randint(1, 8)))

    name = text()
    samples = [full(text(), name, text()) for _ in range(4)]
    return run(samples, model=text(), thresholds={name: 0.5}, weak_checks={text(): text()})
