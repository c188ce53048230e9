import json

import pytest

from airjudge.datasets.loading import as_samples, load_dataset, open_dataset
from airjudge.errors import InputError
from airjudge.samples import Sample


def test_two_columns_for_one_field_need_a_choice(saved):
    path = saved("a.csv", "question,answer,response,contexts\nq,gold,said,c")
    with pytest.raises(InputError, match=r"'answer' and 'response'.*--column answer=NAME"):
        load_dataset(path)
    assert load_dataset(path, columns={"answer": "Response"}) == [
        Sample("q", "said", ("c",), metadata={"answer": "gold"})
    ]
    assert load_dataset(path, columns={"ground_truth": "answer"}) == [
        Sample("q", "said", ("c",), "gold")
    ]


def test_a_repeated_name_is_an_error_for_a_field_and_kept_for_metadata(saved):
    with pytest.raises(InputError, match="Rename or remove one"):
        load_dataset(saved("a.csv", "question,answer,answer\nq,a,b"), require=())
    [sample] = load_dataset(saved("b.csv", "question,note,note,\nq,a,b,c"), require=())
    assert sample.metadata == {"note": "a", "note (column 3)": "b", "column 4": "c"}


def test_mapped_names_find_the_header_and_numbered_chunks(saved):
    path = saved("a.csv", "Prüfung, März\nFrage;Antwort;Text 10;Text 2;Text 1\nq;a;ten;two;one")
    columns = {"question": "frage", "answer": "Antwort", "contexts": "Text"}
    assert load_dataset(path, columns=columns) == [Sample("q", "a", ("one", "two", "ten"))]


def test_unknown_names_are_listed(saved):
    with pytest.raises(InputError, match=r"no question or answer or .* are 'Frage', 'Antwort'\."):
        load_dataset(saved("a.csv", "Titel\nFrage;Antwort\nWo, wann, wie?;Hier"))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"reply": "answer"}, "Cannot map a column to 'reply'"),
        ({"groundTruth": "gold"}, "no column 'gold' to read as groundTruth"),
        ({"answer": "repyl"}, "no column 'repyl' to read as answer"),
        ({"groundTruth": "a", "ground_truth": "b"}, "Two columns are mapped"),
    ],
)
def test_a_wrong_mapping(saved, columns, message):
    with pytest.raises(InputError, match=message):
        load_dataset(saved("a.csv", "question,answer,contexts\nq,a,c"), columns=columns)


def test_gold_context_never_stands_in_for_a_failed_retrieval(saved):
    rows = [
        {"input": "q1", "context": ["gold"]},
        {"input": "q2", "context": ["gold"], "retrieval_context": ["found"]},
    ]
    dataset = open_dataset(saved("a.jsonl", "\n".join(map(json.dumps, rows))), require=())
    assert [sample.contexts for sample in dataset] == [(), ("found",)]


def test_a_row_may_lack_a_key_that_others_have():
    rows = [{"question": "q1"}, {"question": "q2", "answer": "a", "contexts": ["c"]}]
    assert as_samples(rows) == [Sample("q1"), Sample("q2", "a", ("c",))]


def test_labels_and_metadata_in_a_flat_file(saved):
    path = saved(
        "a.csv",
        "question;Tenant ID;label_faithfulness;labels.polite;Label Answer Relevance;"
        "label_context_recall;label_source;labels;metadata;metadata.run\n"
        "q;7;0,5;yes;25%;n/a;crowd;billing;{'k': -1};r1",
    )
    [sample] = load_dataset(path, require=())
    assert sample.tenant_id == "7"
    assert sample.labels == {"faithfulness": 0.5, "polite": 1.0, "answerRelevance": 0.25}
    assert sample.metadata == {"label_source": "crowd", "labels": "billing", "k": -1, "run": "r1"}


@pytest.mark.parametrize("label", [5, -0.1, "good", float("inf")])
def test_a_label_outside_0_to_1(label):
    with pytest.raises(InputError, match=r"row 1: 'labels' holds .* from 0 to 1"):
        as_samples([{"question": "q", "labels": {"faithfulness": label}}], require=())
