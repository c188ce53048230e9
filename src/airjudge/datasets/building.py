"""A row's values to a `Sample`."""

from collections.abc import Mapping, Sequence
from typing import Any

from airjudge.datasets import limits
from airjudge.datasets.chunks import as_chunk, as_chunks, as_ground_truth
from airjudge.datasets.layout import Layout
from airjudge.datasets.names import metric_name
from airjudge.datasets.printed import parse_printed
from airjudge.datasets.records import CellError
from airjudge.datasets.values import as_label, as_text, is_blank, json_safe, plain, well_formed
from airjudge.samples import Sample

_TEXT_FIELDS = frozenset({"question", "answer", "id", "tenantId"})


def build_sample(layout: Layout, values: Sequence[Any]) -> Sample | list[str]:
    """The sample, or all that is wrong with the row."""
    texts: dict[str, str] = {}
    chunks: list[str] = []
    metadata: dict[str, Any] = {}
    labels: dict[str, float] = {}
    problems = []
    for column in layout.columns:
        field, value = column.field, values[column.position]
        try:
            if field in _TEXT_FIELDS:
                texts[field] = as_text(value)
            elif field == "contexts":
                chunks = as_chunks(value, joined_by_bars=column.key == "retrievalcontext")
            elif field == "chunk":
                chunks.append(as_chunk(value))
            elif field == "groundTruth":
                texts[field] = as_ground_truth(value, plural=column.key.endswith("s"))
            elif field.startswith("labels."):
                _add_labels(labels, {field.removeprefix("labels."): value})
            elif field != "extra" and (entries := _as_object(value)) is not None:
                if field == "labels":
                    _add_labels(labels, entries)
                else:
                    metadata.update(json_safe(entries))
            elif not is_blank(value := json_safe(value)):
                metadata[well_formed(column.key)] = value
        except CellError as error:
            problems.append(f"{column.name!r} {error}")
            texts[field] = "?"  # so that a bad question is not called empty too

    if not texts.get("question"):
        problems.append("has no question")
    if sum(map(len, texts.values())) + sum(map(len, chunks)) > limits.ROW_CHARACTERS:
        problems.append(limits.TOO_LONG)
    if problems:
        return problems
    # A blank between two chunks stays, so that "chunk 3" in a report is the file's third.
    while chunks and not chunks[-1]:
        chunks.pop()
    return Sample(
        question=texts["question"],
        answer=texts.get("answer", ""),
        contexts=tuple(chunks),
        ground_truth=texts.get("groundTruth") or None,
        id=texts.get("id") or None,
        tenant_id=texts.get("tenantId") or None,
        metadata=metadata,
        labels=labels,
    )


def is_note(layout: Layout, values: Sequence[Any]) -> bool:
    """Whether only further columns are filled."""
    return all(c.field == "extra" or is_blank(values[c.position]) for c in layout.columns)


def _as_object(value: Any) -> Mapping[Any, Any] | None:
    """None for anything else, such as a `labels` column of tags, which is then metadata."""
    value = plain(value)
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = parse_printed(value)
    return value if isinstance(value, dict | Mapping) else None


def _add_labels(labels: dict[str, float], entries: Mapping[Any, Any]) -> None:
    for name, value in entries.items():
        if (label := as_label(value)) is not None:
            labels[metric_name(well_formed(str(name)))] = label
