import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from airjudge.datasets.loading import load_dataset, open_dataset
from airjudge.errors import InputError, SetupError
from airjudge.samples import Sample


def test_a_frame_of_several_batches(tmp_path):
    rows = [{"question": f"q{n}", "answer": None, "contexts": [{"text": "c"}]} for n in range(600)]
    frame = pd.DataFrame(rows, index=[n * n for n in range(600)])
    frame.to_parquet(tmp_path / "a.parquet")
    assert list(open_dataset(tmp_path / "a.parquet")) == [
        Sample(f"q{n}", "", ("c",)) for n in range(600)
    ]


def test_maps_and_a_file_with_no_ending(tmp_path):
    labels = pa.array([[("faithfulness", 0.5)], None], pa.map_(pa.string(), pa.float64()))
    pq.write_table(pa.table({"question": ["q1", "q2"], "labels": labels}), tmp_path / "a")
    assert load_dataset(tmp_path / "a", require=()) == [
        Sample("q1", labels={"faithfulness": 0.5}),
        Sample("q2"),
    ]


def test_not_parquet(saved):
    with pytest.raises(InputError, match="as Parquet"):
        load_dataset(saved("a.parquet", "question,answer"))


def test_without_pyarrow(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SetupError, match="pip install pyarrow"):
        load_dataset(saved("a.parquet", ""))
