"""SARIF 2.1.0 that has an error exactly when the run's exit status is not 0."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from airjudge.reports import summary
from airjudge.reports.records import dumps
from airjudge.reports.text import excerpt, printable
from airjudge.results import EvaluationResult, SampleResult

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    "threshold-missed": ("error", "A metric did not pass its threshold."),
    "score-failed": ("error", "A sample could not be judged."),
    "weak-judge": ("warning", "The judge failed a check and was allowed anyway."),
    "unsupported-claim": ("warning", "The contexts do not support a claim."),
    "low-score": ("note", "A sample scored under its metric's threshold, or 0.5 without one."),
}
# In a message, brackets make links and braces make placeholders.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def to_sarif(result: EvaluationResult, dataset: str | os.PathLike[str] | None = None) -> str:
    """Missed thresholds, failed scores and weak samples, placed in the file `dataset`."""
    return "".join(pieces(result, dataset))


def pieces(
    result: EvaluationResult, dataset: str | os.PathLike[str] | None = None
) -> Iterator[str]:
    """`to_sarif`, a finding at a time."""
    rules = [
        {"id": rule, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for rule, (level, text) in _RULES.items()
    ]
    tool = {"driver": {"name": "airjudge", "version": result.meta.airjudge_version, "rules": rules}}
    properties = _properties({"model": result.meta.model, "scores": result.scores})
    # Code scanning shows no finding without a file and a line. Results do not keep their lines.
    place = {"artifactLocation": {"uri": _uri(dataset)}, "region": {"startLine": 1}}
    yield f'{{"$schema":"{_SCHEMA}","version":"2.1.0","runs":[{{\n'
    yield f'"tool":{dumps(tool)},\n"properties":{dumps(properties)},\n"results":['
    for index, finding in enumerate(_findings(result)):
        finding["locations"] = [{"physicalLocation": place}]
        yield f"{',' if index else ''}\n{dumps(finding)}"
    yield "\n]}]}\n"


def _uri(dataset: str | os.PathLike[str] | None) -> str:
    path, here = Path(dataset or "dataset").absolute(), Path.cwd()
    if path.is_relative_to(here):
        return quote(os.fsencode(path.relative_to(here).as_posix()))
    return path.as_uri()


def _findings(result: EvaluationResult) -> Iterator[dict[str, Any]]:
    for name, met, sentence in summary.thresholds(result):
        if not met:
            yield _finding("threshold-missed", sentence, name, {"metric": name})
    for kind, warning in zip(
        result.meta.weak_checks, summary.weak_checks(result.meta), strict=True
    ):
        yield _finding("weak-judge", warning, kind, {})
    seen: Counter[str] = Counter()
    for index, sample in enumerate(result.samples):
        # Not the row number, so that an alert keeps its identity when rows are added above it.
        key = dumps([sample.tenant_id, sample.id or sample.question])
        seen[key] += 1
        for metric, rule, text in _problems(result, sample):
            facts = {
                "metric": metric,
                "score": sample.scores.get(metric),
                "row": index + 1,
                "id": sample.id,
                "tenantId": sample.tenant_id,
            }
            message = f"{summary.sample_title(sample, index)}\n{text}"
            yield _finding(rule, message, f"{key} {seen[key]} {metric}", facts)


def _problems(result: EvaluationResult, sample: SampleResult) -> Iterator[tuple[str, str, str]]:
    for metric, detail in sample.details.items():
        if detail.status == "failed":
            why = f": {excerpt(detail.reason, 1000)}" if detail.reason else ""
            yield metric, "score-failed", f"{printable(metric)} failed{why}"
        elif summary.is_weak(sample, metric, result.meta):
            rule = "unsupported-claim" if detail.unsupported_claims else "low-score"
            yield metric, rule, summary.explanation(sample, metric)


def _finding(rule: str, text: str, identity: str, facts: dict[str, Any]) -> dict[str, Any]:
    digest = hashlib.sha256(f"{rule} {identity}".encode(errors="surrogatepass")).hexdigest()
    return {
        "ruleId": rule,
        "level": _RULES[rule][0],
        "message": {"text": text.translate(_LITERAL)},
        "partialFingerprints": {"airjudge/v1": digest[:32]},
        "properties": _properties(facts),
    }


def _properties(value: Any) -> Any:
    """Printable throughout: strict parsers refuse a lone surrogate even when it is escaped."""
    if isinstance(value, dict):
        return {printable(k): _properties(v) for k, v in value.items() if v is not None}
    return printable(value) if isinstance(value, str) else value
