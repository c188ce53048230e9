"""A result without its sample text, for readers who may not see the data."""

from dataclasses import replace

from airjudge.analysis.compare import Comparison
from airjudge.results import Detail, EvaluationResult, Evidence, SampleResult, Source


def redact(result: EvaluationResult) -> EvaluationResult:
    """Keep only numbers, statuses, ids, tenants and what ran.

    Reasons and labels go too, since a custom metric or an exception may have quoted the sample.
    """
    samples = [_sample(sample) for sample in result.samples]
    return EvaluationResult(samples, replace(result.meta, redacted=True))


def redact_comparison(comparison: Comparison) -> Comparison:
    """Done after comparing, so that samples with no id could still pair by their question."""
    drops = [replace(r, question="", unsupported_claims=()) for r in comparison.regressions]
    return replace(comparison, regressions=drops)


# Each record is built anew from what may stay, so that a field added later is left out by default.


def _sample(sample: SampleResult) -> SampleResult:
    details = {name: _detail(detail) for name, detail in sample.details.items()}
    return SampleResult("", sample.scores, details, id=sample.id, tenant_id=sample.tenant_id)


def _detail(detail: Detail) -> Detail:
    evidence = tuple(map(_evidence, detail.evidence))
    return Detail(detail.status, evidence=evidence, unsupported_claims=detail.unsupported_claims)


def _evidence(evidence: Evidence) -> Evidence:
    return Evidence(
        evidence.probability,
        claim=None if evidence.claim is None else "",
        source=evidence.source and Source(evidence.source.chunk, ""),
    )
