"""The examples and the docs' code run, with the default judge."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import AIRJUDGE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}


@pytest.fixture(scope="module")
def one_home(tmp_path_factory):
    """Shared, so that the cache spares the example from being judged by every test."""
    return str(tmp_path_factory.mktemp("docs"))


@pytest.fixture
def run(shared_store, one_home, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(*command, folder=".", status=0):
        environment = os.environ | {"AIRJUDGE_HOME": one_home}
        done = subprocess.run(command, cwd=tmp_path / folder, env=environment, capture_output=True)
        assert done.returncode == status, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    return run


@pytest.mark.parametrize("name", BLOCKS)
def test_python_in_the_docs(run, tmp_path, name):
    (tmp_path / "script.py").write_text(BLOCKS[name], encoding="utf-8")
    assert run(sys.executable, "script.py")


def test_word_count_example(run):
    assert "response-length-score" in run(sys.executable, "examples/word_count.py")


def test_source_attribution_example_runs_on_a_chat_judge(run):
    options = (
        "eval support-bot.jsonl -m smollm2-135m --metrics source_attribution:SourceAttribution "
        "--samples 2 --reasoning --allow-weak-judge --context-size 1024 --format csv"
    )
    header, first, *_ = run(*AIRJUDGE, *options.split(), folder="examples").splitlines()
    assert header == "id,question,sourceAttribution,overall,sourceAttribution_reasoning"
    assert 0 < float(first.split(",")[2]) < 1


def test_criteria_example(run):
    options = "eval support-bot.jsonl --criteria criteria.toml --metrics aboutDelivery --samples 3"
    rows = run(*AIRJUDGE, *options.split(), "--format", "csv", folder="examples").splitlines()
    assert rows[0] == "id,question,mentionsPrice,aboutDelivery,overall"
    assert [float(row.split(",")[2]) > 0.5 for row in rows[1:]] == [False, False, True]


def test_quality_gate_example_passes_and_its_failure_shows_the_claim(run, tmp_path):
    assert "2 passed" in run(sys.executable, "-m", "pytest", folder="examples")
    gate = tmp_path / "examples" / "test_quality_gate.py"
    gate.write_text(gate.read_text().replace("are paid within 5", "are paid within 90"))
    failure = run(sys.executable, "-m", "pytest", "--tb=line", folder="examples", status=1)
    assert re.search(r"unsupported in the answer \(0\.\d\d\): Refunds are paid within 90", failure)


def test_the_cli_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "cli.py"))["page"]()
    assert (ROOT / "docs" / "cli.md").read_text("utf-8").split() == page.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
