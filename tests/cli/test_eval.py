import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from fakes import row, write_rows
from processes import AIRJUDGE

from airjudge.cli.main import main
from airjudge.models.catalogue import default_judge


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invented = row(id="bad", answer="The museum has a rooftop café with a sea view.")
    write_rows(tmp_path / "rows.jsonl", [row(id="good"), invented])
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture
def judged(run, shared_store):
    return lambda options: run(f"eval -m flan-t5-base {options}")


def test_reports_summary_and_provenance(judged, tmp_path):
    done = judged("rows.jsonl -o a.csv -o a.json -o a.html --reasoning --threads 1")
    assert done.exit_code == 0
    assert "rooftop café" in done.stdout
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,question,faithfulness,")
    judge = json.loads((tmp_path / "a.json").read_text())["meta"]["judge"]
    assert (len(judge["sha256"]), judge["engine"]) == (64, "0.3.38")
    assert judge["settings"] == {"threads": 1}
    assert judge["device"]
    piped = judged("-d rows.jsonl --format csv --reasoning")
    assert b"\xef\xbb\xbf" + piped.stdout_bytes == (tmp_path / "a.csv").read_bytes()


def test_exit_statuses(judged, tmp_path):
    assert judged("rows.jsonl --samples 1 --threshold faithfulness=0.5").exit_code == 0
    assert judged("rows.jsonl --threshold faithfulness=0.9 -o missed.csv").exit_code == 1
    write_rows(tmp_path / "zh.jsonl", [row(answer="博物馆于一九七四年开放。")])
    assert judged("zh.jsonl -o failed.csv").exit_code == 3
    assert (tmp_path / "missed.csv").exists()
    assert (tmp_path / "failed.csv").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("rows.jsonl", f"airjudge models pull {default_judge()}"),
        ("nowhere.jsonl", "nowhere.jsonl"),
        ("rows.jsonl -o nowhere/out.csv", "nowhere/out.csv"),
        ("rows.jsonl --checkpoint a.json -o a.json", "a.json"),
        ("rows.jsonl --metrics truth", "No metric is named 'truth'"),
        ("rows.jsonl --metrics nowhere:metric", "No module named 'nowhere'"),
        ("rows.jsonl --metrics faithfulness,faithfulness", "Two metrics"),
        ("rows.jsonl --threshold 0.8", "METRIC=MIN"),
        ("rows.jsonl --metrics faithfulness --threshold context_recall=0.8", "contextRecall"),
        ("rows.jsonl --threads 0", "threads"),
        ("rows.jsonl -m rows.jsonl", "not a GGUF"),
    ],
)
def test_bad_input_is_named_before_any_judge_is_needed(run, options, cause):
    done = run(f"eval {options}")
    assert done.exit_code == 2
    assert cause in done.stderr


def test_own_metrics_and_criteria(judged, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Words:\n    name = 'words'\n    def score(self, input, *_): return 0.5\n"
    )
    (tmp_path / "c.toml").write_text('[food]\nquestion = "Does the answer mention a café?"')
    lines = judged("rows.jsonl --metrics mine:Words --criteria c.toml --format csv").stdout.split(
        "\n"
    )
    assert lines[0].strip() == "id,question,words,food,overall"
    assert float(lines[1].split(",")[3]) < float(lines[2].split(",")[3])


def test_agreement_and_cache_commands(run, shared_store, tmp_path):
    rows = [
        row(labels={"faithfulness": 1}),
        row(question="Why?", answer="It burned down in a great fire.", labels={"faithfulness": 0}),
    ]
    write_rows(tmp_path / "labelled.jsonl", rows)
    assert "word overlap AUROC  1.000" in run("agreement labelled.jsonl -m flan-t5-base").stdout
    measured = json.loads(run("agreement labelled.jsonl -m flan-t5-base --json").stdout)
    assert measured["metrics"][0]["auroc"]["value"] == 1
    assert "Judgements  2" in run("cache info").stdout
    run("cache clear")
    assert "Judgements  0" in run("cache info").stdout


def test_doctor_says_what_to_change(run):
    assert f"Run: airjudge models pull {default_judge()}" in run("doctor").stdout


def test_models_check_refuses_a_weak_judge(run, shared_store):
    done = run("models check smollm2-135m --context-size 512")
    assert done.exit_code == 1
    assert "support (faithfulness, contextRecall): REFUSED" in done.stdout


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not on PATH")
def test_eval_opens_no_internet_socket(run, shared_store, tmp_path):
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=network", "-o", "trace"]
    options = "eval rows.jsonl -m flan-t5-base -o a.html"
    subprocess.run([*trace, *AIRJUDGE, *options.split()], check=True, capture_output=True)
    calls = (tmp_path / "trace").read_text()
    assert "exited with 0" in calls
    assert "AF_INET" not in calls


@pytest.mark.parametrize(
    "start",
    [
        "import airjudge.pytest_plugin",
        "import airjudge.cli.main as m; m.main(['-h'], standalone_mode=False)",
    ],
)
def test_starting_imports_nothing_heavy(start):
    code = f"{start}; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "llama_cpp", "huggingface_hub", "jinja2"} & set(modules)
