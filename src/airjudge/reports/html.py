"""One page that loads nothing. The summary is written here; `page/report.js` shows the samples."""

import base64
import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from airjudge.analysis.intervals import Interval, score_interval
from airjudge.reports import summary
from airjudge.reports.records import dumps, plain
from airjudge.reports.text import UNSAFE, counted, printable
from airjudge.results import UNSUPPORTED_BELOW, Counts, EvaluationResult, SampleResult

_BINS = 10
_BLOCK = 200
"""Samples in each block of data. One block for a large run would outgrow a browser's strings."""


@dataclass(frozen=True, slots=True)
class _Card:
    name: str
    mean: float | None
    interval: Interval | None
    counts: Counts
    histogram: list[int]
    threshold: float | None
    missed: bool


def to_html(result: EvaluationResult) -> str:
    """A self-contained page: the scores, the judge, and every sample with its evidence."""
    return "".join(pieces(result))


def pieces(result: EvaluationResult) -> Iterator[str]:
    """`to_html`, with the samples a block at a time."""
    import jinja2
    from markupsafe import Markup

    def shown(value: Any) -> Any:
        return value if isinstance(value, Markup) else printable(str(value))

    environment = jinja2.Environment(
        autoescape=True,
        finalize=shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _asset("report.css"), _asset("report.js")
    return environment.from_string(_asset("report.html")).generate(
        result=result,
        meta=result.meta,
        summary=summary,
        counted=counted,
        cards=[_card(result, name) for name in result.meta.metrics],
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
        settings=Markup(_embedded(_settings(result))),
        blocks=map(Markup, _blocks(result.samples)),
    )


def _asset(name: str) -> str:
    return (files("airjudge.reports") / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _card(result: EvaluationResult, name: str) -> _Card:
    histogram = [0] * _BINS
    for sample in result.samples:
        if name in sample.scores:
            histogram[min(math.floor(sample.scores[name] * _BINS), _BINS - 1)] += 1
    return _Card(
        name=name,
        mean=result.scores.get(name),
        interval=score_interval(result.stats[name]) if name in result.stats else None,
        counts=result.counts[name],
        histogram=histogram,
        threshold=result.meta.thresholds.get(name),
        missed=name in result.threshold_failures,
    )


def _settings(result: EvaluationResult) -> dict[str, Any]:
    """The rules that the script shares with the other reports."""
    meta = result.meta
    return {
        "metrics": [{"name": name, "bar": summary.bar(meta, name)} for name in meta.metrics],
        "overallBar": summary.bar(meta, "overall"),
        "unsupportedBelow": UNSUPPORTED_BELOW,
        "groundTruthMetric": summary.GROUND_TRUTH_METRIC,
        "unsafe": UNSAFE,
    }


def _blocks(samples: list[SampleResult]) -> Iterator[str]:
    for start in range(0, len(samples), _BLOCK):
        yield _embedded([_record(sample) for sample in samples[start : start + _BLOCK]])


def _record(sample: SampleResult) -> dict[str, Any]:
    record: dict[str, Any] = plain(sample)
    # As text, since JavaScript would round a 64-bit trace id.
    record["metadata"] = {
        key: value if isinstance(value, str) else dumps(value)
        for key, value in record.get("metadata", {}).items()
    }
    return record


def _embedded(data: Any) -> str:
    """JSON that cannot end its script element."""
    return dumps(data).replace("<", "\\u003c")
