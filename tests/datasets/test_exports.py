"""The files that other tools write."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from airjudge.datasets.loading import load_dataset, open_dataset
from airjudge.errors import InputError
from airjudge.samples import Sample

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = [
    Sample(row["question"], row["answer"], tuple(row["contexts"]), row["groundTruth"], row["id"])
    for row in json.loads((INPUTS / "expected.json").read_bytes())
]


@pytest.mark.parametrize(
    ("name", "further"),
    [
        ("expected.json", []),
        ("ragas-new-pandas.csv", ["reference_contexts"]),
        ("ragas-old-numpy.csv", []),
        ("list-inside-list.csv", []),
        ("spreadsheet-semicolons.csv", []),
        ("deepeval.jsonl", ["context"]),
        ("ragchecker.json", []),
        ("haystack-columns.json", []),
    ],
)
def test_every_export_reads_as_the_same_samples(name, further):
    samples = load_dataset(INPUTS / name)
    assert [replace(sample, metadata={}) for sample in samples] == EXPECTED
    assert list(samples[0].metadata) == further
    assert list(open_dataset(INPUTS / name)) == samples


def test_brackets_and_bars_are_a_chunks_own_text():
    [sample] = load_dataset(INPUTS / "one-context-with-brackets.csv")
    assert sample.contexts == ("[1] Plan | Term; Basic | 2 years; Plus | 3 years [see terms]",)


def test_an_answer_column_is_needed_only_if_a_metric_reads_it():
    path = INPUTS / "no-answer-column.csv"
    message = r"no answer column.*'question', 'contexts', 'ground_truth'.*--column answer=NAME"
    with pytest.raises(InputError, match=message):
        load_dataset(path)
    samples = load_dataset(path, require=("contexts", "ground_truth"))
    assert samples == [replace(sample, answer="", id=None) for sample in EXPECTED]


@pytest.mark.parametrize(
    "header",
    [
        "question,answer,contexts,groundTruth",
        "user_input,response,retrieved_contexts,reference",
        "input,actual_output,retrieval_context,expected_output",
        "query,response,contexts,reference_answer",
        "questions,predicted_answers,contexts,ground_truth_answers",
        "input,output,context,ground_truth",
        "query,response,retrieved_context,gt_answer",
        "USER INPUT, Actual-Output ,Retrieved Contexts:,Ground_Truths",
    ],
)
def test_known_column_names(saved, header):
    assert load_dataset(saved("a.csv", f"{header}\nq,a,c,g")) == [Sample("q", "a", ("c",), "g")]
