import json
import os
import tracemalloc

import pytest

from airjudge.datasets.loading import as_samples, load_dataset, open_dataset
from airjudge.errors import InputError
from airjudge.samples import Sample

LINE = '{"question": "q", "answer": "a", "contexts": ["c"]}\n'
SAMPLE = Sample("q", "a", ("c",))


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.jsonl", "", json.dumps({"question": "q" * 5000})),
        ("a.csv", "id,question\n", "1," + "q" * 5000),
    ],
    ids=["jsonl", "csv"],
)
def test_a_dataset_is_not_held_in_memory(saved, name, header, row):
    path = saved(name, header + f"{row}\n" * 2000)
    tracemalloc.start()
    try:
        dataset = open_dataset(path, require=())
        counts = [len(dataset), sum(1 for _ in dataset), sum(1 for _ in dataset)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert counts == [2000] * 3
    assert peak < path.stat().st_size / 4


def test_a_file_that_changed_after_its_check(saved):
    dataset = open_dataset(saved("a.jsonl", LINE * 2))
    saved("a.jsonl", LINE)
    with pytest.raises(InputError, match="changed while"):
        list(dataset)


def test_rows_appended_during_a_pass_are_left_out(saved):
    path = saved("a.jsonl", LINE * 2)
    samples = iter(open_dataset(path))
    next(samples)
    with path.open("a") as file:
        file.write(LINE)
    assert list(samples) == [SAMPLE]


def test_a_pipe_can_be_iterated_twice():
    reading, writing = os.pipe()
    os.write(writing, LINE.encode() * 2)
    os.close(writing)
    dataset = open_dataset(f"/dev/fd/{reading}")
    os.close(reading)
    assert list(dataset) == list(dataset) == [SAMPLE] * 2


def test_as_samples_takes_a_path_and_passes_a_dataset_through(saved):
    path = saved("a.jsonl", '{"question": "q"}')
    dataset = as_samples(str(path), require=())
    assert list(dataset) == [Sample("q")]
    assert as_samples(dataset, require=()) is dataset
    with pytest.raises(InputError, match="no contexts column"):
        as_samples(dataset, require=["contexts"])


def test_what_cannot_be_opened(saved, tmp_path):
    path = saved("a.log", LINE)
    assert load_dataset(path, format="jsonl") == [SAMPLE]
    for target, options, message in [
        (path, {}, "--input-format"),
        (path, {"format": "yaml"}, "Unknown input format"),
        (path, {"encoding": "ansi-ish"}, "Unknown encoding"),
        (tmp_path, {}, "is a folder"),
        (tmp_path / "missing.csv", {}, "No such file"),
    ]:
        with pytest.raises(InputError, match=message):
            load_dataset(target, **options)
