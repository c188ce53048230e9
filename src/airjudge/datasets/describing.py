"""What `airjudge inspect` says of a dataset."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from airjudge.datasets.dataset import Dataset
from airjudge.samples import Sample

_SAMPLES_SHOWN = 3
_CHUNKS_SHOWN = 5
_COLUMNS_SHOWN = 60
_WIDTH = 80
_FIELD_TITLES = {"chunk": "contexts (one chunk)", "extra": "metadata"}


def json_lines(dataset: Dataset) -> Iterator[str]:
    """A JSON array with a sample a line. It is ASCII, so any terminal or pipe can carry it."""
    yield "["
    for number, sample in enumerate(dataset, 1):
        yield f" {json.dumps(_entries(sample))}{',' if number < len(dataset) else ''}"
    yield "]"


def describe(dataset: Dataset) -> Iterator[str]:
    """Lines for a person. They hold the user's text as it is, control characters included."""
    yield f"{dataset.name}: {len(dataset):,} sample{'' if len(dataset) == 1 else 's'}"

    yield from ("", "Columns")
    columns = [(_brief(name), field) for name, field in dataset.columns[:_COLUMNS_SHOWN]]
    width = max(len(name) for name, _ in columns)
    for name, field in columns:
        yield f"  {name:{width}}  -> {_FIELD_TITLES.get(field, field)}"
    if len(dataset.columns) > _COLUMNS_SHOWN:
        yield f"  ... and {len(dataset.columns) - _COLUMNS_SHOWN:,} more"

    yield from ("", "Samples that have")
    filled: Counter[str] = Counter()
    sizes: Counter[int] = Counter()
    for sample in dataset:
        filled.update(_entries(sample).keys())
        sizes[len(sample.contexts)] += 1
    for field in dict.fromkeys(["question", "answer", "contexts", "groundTruth", *filled]):
        yield f"  {field:12} {filled[field]:,}"
    mean = sum(size * count for size, count in sizes.items()) / len(dataset)
    yield from ("", f"Chunks a sample: {min(sizes)} to {max(sizes)}, mean {mean:.1f}")

    for number, sample in enumerate(islice(dataset, _SAMPLES_SHOWN), 1):
        yield from ("", f"Sample {number}")
        yield from _preview(sample)


def _preview(sample: Sample) -> Iterator[str]:
    for field, value in _entries(sample).items():
        if field == "contexts":
            for number, chunk in enumerate(value[:_CHUNKS_SHOWN], 1):
                yield f"  {f'chunk {number}':12} {_brief(chunk) or '(blank)'}"
            if len(value) > _CHUNKS_SHOWN:
                yield f"  ... and {len(value) - _CHUNKS_SHOWN:,} more"
        else:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield f"  {field:12} {_brief(text)}"


def _entries(sample: Sample) -> dict[str, Any]:
    entries = {
        "id": sample.id,
        "question": sample.question,
        "answer": sample.answer,
        "contexts": sample.contexts,
        "groundTruth": sample.ground_truth,
        "tenantId": sample.tenant_id,
        "labels": sample.labels,
        "metadata": sample.metadata,
    }
    return {field: value for field, value in entries.items() if value}


def _brief(text: str) -> str:
    line = " ".join(text[:_WIDTH].split())
    return f"{line}..." if len(text) > _WIDTH else line
