"""`airjudge report`, with the output options that `eval` shares, and `airjudge compare`."""

import json
import webbrowser
from pathlib import Path

import pytest
from click.testing import CliRunner
from reports.made_up import awkward, full, run, sample, typical

from airjudge.cli.main import main
from airjudge.cli.outputs import Outputs
from airjudge.errors import SetupError
from airjudge.reports.csv import to_csv
from airjudge.reports.json import load_result, to_json


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("run.json", typical())


def save(name, result):
    Path(name).write_text(to_json(result), encoding="utf-8")


def airjudge(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_with_no_options_the_summary_goes_to_stdout():
    done = airjudge("report run.json")
    assert (done.exit_code, done.stderr) == (0, "")
    assert "We add a voucher." in done.stdout
    assert airjudge("report run.json --format terminal").stdout == done.stdout


def test_each_ending_gives_its_format():
    openings = {
        "a.CSV": "\ufeffid,question",
        "a.json": '{\n  "formatVersion"',
        "a.html": "<!doctype html>",
        "a.md": "# airjudge",
        "a.xml": "<?xml",
        "a.sarif": '{"$schema"',
        "a.sarif.json": '{"$schema"',
        "a.txt": "3 samples",
    }
    done = airjudge("report run.json " + " ".join(f"-o {name}" for name in openings))
    assert done.stderr.splitlines() == [f"Wrote {name}" for name in openings]
    for name, opening in openings.items():
        assert Path(name).read_text(encoding="utf-8").startswith(opening)
    assert load_result("a.json") == typical()
    assert Path("a.CSV").read_bytes() == to_csv(typical()).encode("utf-8-sig")


def test_stdout_holds_only_the_report_in_utf8():
    result = run([sample("é", "中\nline", m=0.5)])
    save("run.json", result)
    done = CliRunner(charset="ascii").invoke(main, ["report", "run.json", "--format", "csv"])
    assert done.stdout_bytes == to_csv(result).encode()
    assert "1 sample judged" in done.stderr


def test_format_names_a_file_s_format_or_that_of_stdout():
    airjudge("report run.json --format xml -o tests.out")
    assert Path("tests.out").read_text(encoding="utf-8").startswith("<?xml")
    done = airjudge("report run.json --format md -o - -o copy.json")
    assert done.stdout.startswith("# airjudge")
    assert load_result("copy.json") == typical()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o a.pdf", "Cannot tell the format of a.pdf"),
        ("-o missing/a.csv", "Cannot write missing"),
        ("-o ./first.csv", "named twice"),
        ("-o run.json", "it is an input"),
        ("-o link.json", "it is an input"),
        (f"-o {'long' * 100}.csv", "Cannot write long"),
    ],
)
def test_a_bad_output_stops_everything(options, message):
    Path("link.json").hardlink_to("run.json")
    done = airjudge(f"report run.json -o first.csv {options}")
    assert done.exit_code == 2
    assert message in done.stderr
    assert not Path("first.csv").exists()


def test_one_failed_report_does_not_cost_the_others(capsys):
    Path("gone").mkdir()
    outputs = Outputs([Path("gone/a.csv"), Path("b.json")])
    outputs.check([])
    Path("gone").rmdir()
    with pytest.raises(SetupError, match="Cannot write gone"):
        outputs.write(typical())
    assert load_result("b.json") == typical()
    assert capsys.readouterr().err == "Wrote b.json\n"


def test_redact_covers_the_files_and_the_summary():
    save("run.json", run([full("SECRET")]))
    done = airjudge("report run.json --redact -o a.html")
    assert "redacted" in done.stdout
    assert "SECRET" not in done.output + Path("a.html").read_text(encoding="utf-8")


def test_open_prefers_the_page(monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    done = airjudge("report run.json -o a.csv -o a.html --open")
    assert opened == [Path("a.html").resolve().as_uri()]
    assert "no browser" in done.stderr
    assert "--open needs a file" in airjudge("report run.json --open").stderr


@pytest.mark.parametrize(
    ("new", "status", "conclusion"),
    [
        ([0.9, 0.9, 0.9, 0.2], 0, "No regression shown."),
        ([0.2, 0.3, 0.1, 0.2], 1, "Regressed: m."),
        ([0.9, 0.9, 0.9, "failed"], 3, "Lost scores could hide a regression: m."),
    ],
)
def test_compare_gates_only_when_asked(new, status, conclusion):
    save("old.json", run([sample(id, m=0.9) for id in "abcd"]))
    save("new.json", run([sample(id, m=score) for id, score in zip("abcd", new, strict=True)]))
    assert airjudge("compare old.json new.json").exit_code == 0
    done = airjudge("compare old.json new.json --fail-on-regression")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (status, conclusion)


def test_compare_writes_each_format_and_redacts():
    save("old.json", run([sample(None, "SECRET", m=0.9)]))
    save("new.json", run([full("SECRET")]))
    done = airjudge("compare old.json new.json -o c.md -o c.json")
    assert "m 0.90 to 0.10 on s1: SECRET\n      unsupported: SECRET" in done.stdout
    assert "| m | 0.900 | 0.100 |" in Path("c.md").read_text(encoding="utf-8")
    data = json.loads(Path("c.json").read_bytes())
    assert data["metrics"]["m"]["difference"] == pytest.approx(-0.8)
    assert data["regressions"][0]["unsupportedClaims"] == ["SECRET"]
    redacted = airjudge("compare old.json new.json --redact --format json").stdout
    assert json.loads(redacted)["paired"] == 1
    assert "SECRET" not in redacted


@pytest.mark.parametrize("kind", ["text", "md", "json"])
def test_compare_passes_no_control_on(kind):
    for seed in range(8):
        new = awkward(seed)
        best = dict.fromkeys(new.meta.metrics, 1.0)
        save("old.json", run([sample(None, each.question, **best) for each in new.samples]))
        save("new.json", new)
        done = airjudge(f"compare old.json new.json --format {kind}")
        assert done.exit_code == 0
        assert not set(done.stdout) & set("\x00\x07\x1b\x9b\u202e\r")


def test_compare_refuses_another_judge_unless_told():
    save("new.json", typical(user_calibration="mine"))
    assert airjudge("compare run.json new.json").exit_code == 2
    done = airjudge("compare run.json new.json --allow-different-judges")
    assert "Warning: these runs differ in their user calibration." in done.stdout
