import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from airjudge.cli.main import main

INPUTS = Path(__file__).parent / "inputs"


def inspect(*arguments, stdin=None):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)], input=stdin, color=True)


@pytest.mark.parametrize("name", ["spreadsheet-semicolons.csv", "ragchecker.json"])
def test_json_from_a_file_and_from_standard_input(name):
    expected = json.loads((INPUTS / "expected.json").read_bytes())
    assert json.loads(inspect(INPUTS / name, "--json").stdout) == expected
    assert json.loads(inspect("-", "--json", stdin=(INPUTS / name).read_bytes()).stdout) == expected


def test_it_shows_columns_counts_and_samples():
    lines = [
        " ".join(line.split()) for line in inspect(INPUTS / "deepeval.jsonl").stdout.split("\n")
    ]
    assert lines[0].endswith("deepeval.jsonl: 2 samples")
    assert {
        "retrieval_context -> contexts",
        "context -> metadata",
        "groundTruth 2",
        "Chunks a sample: 1 to 3, mean 2.0",
        "chunk 2 Plan | Term Basic | 2 years; parts only",
    } <= set(lines)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_terminal_escapes_are_harmless(options):
    row = {"question": "\x1b]0;title\x07 \x9b2J q", "\x1b[2J": "\x1b[31m"}
    result = inspect("-", *options, stdin=json.dumps(row))
    assert result.exit_code == 0
    assert "title" in result.output
    assert not set(result.output) & set("\x1b\x07\x9b")


def test_a_missing_answer_column_is_a_warning():
    result = inspect(INPUTS / "no-answer-column.csv", "--json")
    assert (result.exit_code, len(json.loads(result.stdout))) == (0, 2)
    assert "--column answer=NAME" in result.stderr


def test_the_options_reach_the_reader(saved):
    path = saved("a.dat", "a=b;Réponse\nq;é".encode("cp1252"))
    columns = ["--column", "question=a=b", "--column", "answer=Réponse"]
    result = inspect(path, "--json", "--encoding", "cp1252", "--input-format", "CSV", *columns)
    assert json.loads(result.stdout) == [{"question": "q", "answer": "é"}]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--column", "answer"], "FIELD=NAME"),
        (["--column", "answer=a", "--column", "answer=b"], "mapped twice"),
        ([], "line 2: has no question"),
    ],
)
def test_bad_input_exits_with_2(options, message):
    result = inspect("-", *options, stdin="question,answer\n,a")
    assert result.exit_code == 2
    assert message in result.stderr
