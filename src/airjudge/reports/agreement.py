"""An `Agreement` as a table or as JSON."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from airjudge.analysis.agreement import Agreement, Estimate, Gain
from airjudge.reports.records import camel
from airjudge.reports.text import excerpt, printable

_MEASURES = ("AUROC", "balanced accuracy", "kappa", "calibration error")


def agreement_text(agreement: Agreement) -> str:
    lines = [f"{printable(agreement.model)} against the labels, with 95% intervals"]
    for row in agreement.metrics:
        title = ", ".join(filter(None, (row.dataset, row.metric, row.part)))
        left_out = f"; {row.unscored} skipped or failed" if row.unscored else ""
        lines += ["", f"{printable(title)} ({row.count} scored{left_out})"]
        estimates = (row.auroc, row.balanced_accuracy, row.kappa, row.calibration_error)
        named = [
            *zip(_MEASURES, estimates, strict=True),
            ("word overlap AUROC", row.baseline_auroc),
        ]
        lines += [f"  {name:20}{_estimate(estimate)}" for name, estimate in named]
        if row.worst and row.part is None:
            lines.append("  Worst disagreements:")
            lines += [
                f"    label {w.label:.2f}  score {w.score:.2f}  {excerpt(w.id, 50)}  "
                + excerpt(w.question, 60)
                for w in row.worst
            ]
    for metric, gain in (agreement.gains or {}).items():
        lines += ["", f"Calibrating {printable(metric)}, cross-validated", *_gain(gain)]
    return "\n".join(lines) + "\n"


def agreement_json(agreement: Agreement) -> str:
    return json.dumps(_plain(agreement), indent=2) + "\n"


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return "not defined for these rows"
    interval = "" if estimate.low is None else f"  ({estimate.low:.2f} to {estimate.high:.2f})"
    return f"{estimate.value:.3f}{interval}"


def _gain(gain: Gain) -> Iterator[str]:
    # A rising curve cannot change AUROC.
    for name, before, after in list(zip(_MEASURES, gain.before, gain.after, strict=True))[1:]:
        yield f"  {name:20}{before:.3f} -> {after:.3f}"


def _plain(value: Any) -> Any:
    if is_dataclass(value) or hasattr(value, "_fields"):
        names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        return {camel(name): _plain(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value
