"""Which field a column's name stands for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from airjudge.errors import InputError

_RETRIEVED = "retrieved_contexts retrieved_context retrieval_context"
_KNOWN = {
    "question": "question questions user_input input query",
    "answer": "answer response actual_output output predicted_answers",
    "contexts": f"contexts context {_RETRIEVED}",
    "groundTruth": "ground_truth ground_truths ground_truth_answers reference reference_answer "
    "expected_output gt_answer",
    "id": "id query_id",
    "tenantId": "tenant_id tenant",
    "metadata": "metadata",
    "labels": "labels",
}
_METRICS = "faithfulness answerRelevance contextRelevance contextPrecision contextRecall"
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LABEL = re.compile(r"\s*labels\.(.+)", re.IGNORECASE)


def key_of(name: object) -> str:
    """A name without its letter case, spaces and punctuation, which never tell columns apart."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return _NOT_ALPHANUMERIC.sub("", text) or text.strip()


FIELD_BY_KEY = {key_of(name): field for field, names in _KNOWN.items() for name in names.split()}
_METRIC_BY_KEY = {key_of(metric): metric for metric in _METRICS.split()}

GIVES_WAY_TO = {
    # Beside what was retrieved, DeepEval's `context` is gold text.
    "context": {key_of(name) for name in _RETRIEVED.split()},
    "queryid": {"id"},
    "tenant": {"tenantid"},
}


def metric_name(name: str) -> str:
    """A built-in metric in its own spelling, and any other as it is."""
    return _METRIC_BY_KEY.get(key_of(name), name.strip())


def field_of(name: str) -> str | None:
    """The field, or `labels.METRIC`, that a column of this name is. None for metadata."""
    if label := _LABEL.fullmatch(name):
        return f"labels.{metric_name(label[1])}"
    key = key_of(name)
    # Only built-in metrics, or `label_source` and `label_date` would be taken for scores.
    if key.startswith("label") and (metric := _METRIC_BY_KEY.get(key[5:].removeprefix("s"))):
        return f"labels.{metric}"
    return FIELD_BY_KEY.get(key)


def chosen_columns(columns: Mapping[str, str] | None) -> dict[str, str]:
    """The user's FIELD=NAME pairs, with each field in our spelling."""
    chosen = {}
    for given, name in (columns or {}).items():
        field = field_of(given)
        if field is None:
            raise InputError(
                f"Cannot map a column to {given!r}. Write FIELD=NAME, where FIELD is one of "
                f"{', '.join(_KNOWN)} or labels.METRIC, and NAME is the column in your file."
            )
        if field in chosen:
            raise InputError(f"Two columns are mapped to {field}. Choose one.")
        chosen[field] = name
    return chosen


def fields_among(names: Iterable[object], chosen: Mapping[str, str]) -> set[str]:
    """The fields that these names could be: how a reader tells a header from a title."""
    mapped = {key_of(name): field for field, name in chosen.items()}
    # The length spares normalising a cell of several megabytes.
    texts = (name for name in names if isinstance(name, str) and len(name) < 1000)
    return {field for name in texts if (field := mapped.get(key_of(name)) or field_of(name))}
