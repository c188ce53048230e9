"""The saved result: the one format that holds a whole run, and that airjudge reads back."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from airjudge.errors import InputError
from airjudge.reports.records import camel, dumps, plain
from airjudge.reports.text import excerpt
from airjudge.results import EvaluationResult, Meta, SampleResult

FORMAT_VERSION = 1
"""Raised when an older reader would misread a file. A new optional key does not raise it."""

_SAMPLES = '  "samples": ['


def to_json(result: EvaluationResult) -> str:
    """rageval's JSON shape, plus counts, each score's status and evidence, and a version."""
    return "".join(pieces(result))


def pieces(result: EvaluationResult) -> Iterator[str]:
    """`to_json`: the summaries, then a sample on each line, so that grep and diff are of use."""
    summaries = {
        "formatVersion": FORMAT_VERSION,
        "scores": result.scores,
        "stats": result.stats,
        "counts": result.counts,
        "meta": result.meta,
    }
    yield dumps(plain(summaries), indent=2).removesuffix("\n}") + f",\n{_SAMPLES}"
    for index, sample in enumerate(result.samples):
        yield f"{',' if index else ''}\n    {dumps(plain(sample))}"
    yield "\n  ]\n}\n"


def load_result(path: str | os.PathLike[str]) -> EvaluationResult:
    """Read what `to_json` wrote. The summaries are worked out again from the samples."""
    try:
        with Path(path).open("rb") as file:
            if file.seekable():
                with suppress(ValueError):  # reformatted or damaged: the whole file will tell
                    return _result(_by_line(file), path)
                file.seek(0)
            # Bytes, since json then detects the UTF-16 that PowerShell's `>` writes.
            return _result(json.loads(file.read()), path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise _not_a_result(path, "it is not one JSON document") from error


def _by_line(file: BinaryIO) -> dict[str, Any]:
    """A file laid out as `pieces` writes it, with lazy samples, so it is never held whole."""
    head = b"".join(takewhile(lambda line: line != _SAMPLES.encode() + b"\n", file))
    data: dict[str, Any] = json.loads(head + b'"samples": []}')

    def samples() -> Iterator[Any]:
        for line in file:
            if line.strip() == b"]" and file.read().strip() == b"}":
                return
            yield json.loads(line.removesuffix(b",\n"))
        raise ValueError("the file is cut short")

    return {**data, "samples": samples()}


def _result(data: Any, path: str | os.PathLike[str]) -> EvaluationResult:
    version = data.get("formatVersion") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise _not_a_result(path, "it has no formatVersion")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has formatVersion {version}, and this airjudge reads up to "
            f"{FORMAT_VERSION}. Upgrade airjudge to read it."
        )
    try:
        result = _parse(data)
        _check(result)
    except ValueError as error:
        raise InputError(f"{path} is a damaged result: {excerpt(str(error))}.") from error
    return result


def _not_a_result(path: str | os.PathLike[str], why: str) -> InputError:
    return InputError(
        f"{path} is not an airjudge result: {why}. "
        "Save one with `airjudge eval DATASET -o result.json`."
    )


def _parse(data: dict[str, Any]) -> EvaluationResult:
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    # A dataclass takes no config of its own from an adapter, but inherits that of a list.
    config = ConfigDict(alias_generator=camel, allow_inf_nan=False)
    metas = TypeAdapter(list[Meta], config=config)
    samples = TypeAdapter(list[SampleResult], config=config)

    def record(adapter: TypeAdapter[Any], raw: Any, place: str) -> Any:
        try:
            return adapter.validate_python([raw])[0]
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join([place, *map(str, first["loc"][1:])])
            raise ValueError(f"{where}: {first['msg']}") from error

    match data:
        case {"meta": {"judge": dict(judge)}}:
            judge.setdefault("device", None)  # the one optional field that has no default
    meta = record(metas, data.get("meta"), "meta")
    rows = data.get("samples")
    if not isinstance(rows, (list, Iterator)):
        raise ValueError("samples is not a list")
    records = [record(samples, row, f"samples[{index}]") for index, row in enumerate(rows)]
    return EvaluationResult(records, meta)


def _check(result: EvaluationResult) -> None:
    """What reports rely on and types cannot say."""
    metrics = set(result.meta.metrics)
    if unknown := result.meta.thresholds.keys() - metrics - {"overall"}:
        raise ValueError(f"meta.thresholds names {min(unknown)}, which is not in meta.metrics")
    for index, sample in enumerate(result.samples):
        if not sample.details.keys() <= metrics:
            raise ValueError(f"samples[{index}] has a metric that is not in meta.metrics")
        scored = {name for name, detail in sample.details.items() if detail.status == "scored"}
        if scored != sample.scores.keys():
            raise ValueError(f"the scores and the details of samples[{index}] disagree")
        if not all(0 <= score <= 1 for score in sample.scores.values()):
            raise ValueError(f"samples[{index}] has a score outside 0..1")
