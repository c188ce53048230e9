"""What the reports for people say about a run, worked out once so that they all agree.

Sentences from here are printable lines. Each format still escapes its own markup.
"""

import heapq
from collections import Counter
from collections.abc import Iterator

from airjudge.analysis.intervals import score_interval
from airjudge.reports.text import counted, excerpt, printable
from airjudge.results import UNSUPPORTED_BELOW, Detail, EvaluationResult, Meta, SampleResult

GROUND_TRUTH_METRIC = "contextRecall"
"""Its claims are the ground truth's. Those of any other metric are the answer's."""

NOTHING = "–"


def headline(result: EvaluationResult) -> str:
    """How many samples, which judge and how long."""
    meta = result.meta
    judge = f" judged by {printable(meta.model)}" if meta.model else ""
    redacted = " (sample text redacted)" if meta.redacted else ""
    return f"{counted(len(result.samples), 'sample')}{judge} in {duration(meta)}{redacted}"


def duration(meta: Meta) -> str:
    minutes, seconds = divmod(round(meta.duration_ms / 1000), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{meta.duration_ms / 1000:.1f} s"


def number(score: float | None, digits: int = 3) -> str:
    return NOTHING if score is None else f"{score:z.{digits}f}"


def score_table(result: EvaluationResult) -> list[list[str]]:
    """A header, a row for each metric, and `overall`."""
    rows = [["metric", "mean", "95% interval", "scored", "skipped", "failed"]]
    for name, counts in result.counts.items():
        interval = score_interval(result.stats[name]) if name in result.stats else None
        span = f"{interval.low:.3f} to {interval.high:.3f}" if interval else NOTHING
        ended = (f"{count:,}" for count in (counts.scored, counts.skipped, counts.failed))
        rows.append([printable(name), number(result.scores.get(name)), span, *ended])
    return [*rows, ["overall", number(result.scores.get("overall")), "", "", "", ""]]


def claim_shares(result: EvaluationResult) -> Iterator[str]:
    """For each metric that judged claims, the share of samples with an unsupported one."""
    for name, counts in result.counts.items():
        if (flagged := counts.with_unsupported_claims) is not None and counts.scored:
            whole = counted(counts.scored, claims_are_of(name))
            verb = "has" if flagged == 1 else "have"
            share = f"{flagged:,} of {whole} ({percent(flagged, counts.scored)})"
            yield f"{share} {verb} an unsupported claim ({printable(name)})"


def claims_are_of(metric: str) -> str:
    return "ground truth" if metric == GROUND_TRUTH_METRIC else "answer"


def percent(part: int, whole: int) -> str:
    """Never rounded to none or all, when it is neither."""
    text = f"{part / whole:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < part < whole else text


def unscored(result: EvaluationResult, most: int = 3) -> Iterator[str]:
    """How many scores failed and were skipped, with the commonest reasons for each metric."""
    for status in ("failed", "skipped"):
        for name, counts in result.counts.items():
            if not (left := getattr(counts, status)):
                continue
            details = (sample.details.get(name) for sample in result.samples)
            reasons = Counter(d.reason for d in details if d and d.status == status)
            for reason, count in reasons.most_common(most):
                why = f": {excerpt(reason)}" if reason else ""
                yield f"{printable(name)} {status} on {counted(count, 'sample')}{why}"
                left -= count
            if left:
                yield f"{printable(name)} {status} on {left:,} more, for other reasons"


def thresholds(result: EvaluationResult) -> Iterator[tuple[str, bool, str]]:
    """Each threshold's metric, whether it was met, and a sentence that says so."""
    for name, least in result.meta.thresholds.items():
        failure = result.threshold_failures.get(name)
        sentence = (
            failure or f"{name} is {result.scores[name]:.4f} and meets its threshold {least:g}"
        )
        yield name, failure is None, printable(str(sentence))


def weak_checks(meta: Meta) -> Iterator[str]:
    """A warning for each kind of check that the judge failed and judged anyway."""
    for kind, evidence in meta.weak_checks.items():
        yield printable(f"The judge failed its {kind} check and was allowed anyway: {evidence}")


def agreement(meta: Meta) -> dict[str, float]:
    """The judge's published AUROC against people's labels. Empty if it was not measured."""
    return meta.judge.agreement if meta.judge else {}


def sample_name(sample: SampleResult, index: int) -> str:
    """Its id, or else its place in the run."""
    return excerpt(sample.id or "", 80) or f"#{index + 1}"


def sample_title(sample: SampleResult, index: int) -> str:
    tenant = f" ({excerpt(sample.tenant_id, 80)})" if sample.tenant_id else ""
    question = f": {excerpt(sample.question, 120)}" if sample.question else ""
    return sample_name(sample, index) + tenant + question


def bar(meta: Meta, metric: str) -> float:
    """The score under which a sample is worth a look."""
    return meta.thresholds.get(metric, UNSUPPORTED_BELOW)


def is_weak(sample: SampleResult, metric: str, meta: Meta) -> bool:
    """Whether it scored under the bar, or hides an unsupported claim in a good score."""
    score = sample.scores.get(metric)
    if score is None:
        return False
    return score < bar(meta, metric) or bool(sample.details[metric].unsupported_claims)


def unsupported_in_answer(sample: SampleResult) -> int:
    details = sample.details.items()
    return sum(d.unsupported_claims or 0 for name, d in details if name != GROUND_TRUTH_METRIC)


def worst_samples(result: EvaluationResult, most: int) -> list[tuple[int, SampleResult]]:
    """Weak samples and their places: answers with an unsupported claim first, then by overall."""
    weak = (
        (not unsupported_in_answer(sample), sample.overall, index)
        for index, sample in enumerate(result.samples)
        if any(is_weak(sample, name, result.meta) for name in sample.scores)
    )
    return [(index, result.samples[index]) for *_, index in heapq.nsmallest(most, weak)]


def findings(sample: SampleResult, meta: Meta) -> Iterator[str]:
    """A weak sample's weak scores on one line, then its unsupported claims."""
    weak = [name for name in meta.metrics if is_weak(sample, name, meta)]
    yield ", ".join(f"{printable(name)} {sample.scores[name]:z.2f}" for name in weak)
    for name in weak:
        yield from unsupported_claims(name, sample.details[name])


def unsupported_claims(metric: str, detail: Detail, most: int = 3) -> Iterator[str]:
    """The least supported claims, and a count of any that are not shown."""
    quoted = (evidence for evidence in detail.evidence if evidence.unsupported and evidence.claim)
    shown = sorted(quoted, key=lambda evidence: evidence.probability)[:most]
    where = f"in the {claims_are_of(metric)}"
    for evidence in shown:
        yield f"unsupported {where} ({evidence.probability:.2f}): {excerpt(evidence.claim or '')}"
    if (left := (detail.unsupported_claims or 0) - len(shown)) > 0:
        yield f"{counted(left, 'more unsupported claim' if shown else 'unsupported claim')} {where}"


def explanation(sample: SampleResult, metric: str) -> str:
    """One score in a few lines, for a CI system to show."""
    detail = sample.details[metric]
    label = f" ({excerpt(detail.label)})" if detail.label else ""
    lines = [f"{printable(metric)} is {sample.scores[metric]:z.4f}{label}"]
    lines += unsupported_claims(metric, detail, most=10)
    if reasoning := (sample.reasoning or {}).get(metric):
        lines.append(excerpt(reasoning, 1000))
    return "\n".join(lines)
