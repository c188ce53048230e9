import re
import subprocess
import sys

import pytest
from reports.made_up import awkward, full, run, typical

from airjudge.reports import csv, html, json, junit, markdown, sarif, terminal
from airjudge.reports.redaction import redact
from airjudge.reports.text import excerpt, printable

FORMATS = [csv, html, json, junit, markdown, sarif, terminal]
HARMFUL = re.compile("[\x00\x07\x1b\x7f\x85\x9b\u202e\u2066\ud800\uffff]")


def written(writer, result):
    return "".join(writer.pieces(result))


def test_controls_are_spelled_out():
    assert printable("\x1b[2J\u202e\ud800\r\n") == r"\x1b[2J\u202e\ud800\r\n"
    assert printable("a\tb\r\n\x00", multiline=True) == "a\tb\r\n\\x00"


def test_ordinary_text_is_left_alone():
    text = "Größe 中文 שלום\u200f 👩\u200d💻 C:\\new"
    assert printable(text) == text


def test_an_excerpt_is_one_line_and_shows_its_cut():
    assert excerpt("a\n  b") == "a b"
    assert excerpt("abcdef", 3) == "abc…"


@pytest.mark.parametrize("writer", FORMATS)
def test_no_format_passes_a_control_on(writer):
    for seed in range(12):
        assert not HARMFUL.search(written(writer, awkward(seed)))


@pytest.mark.parametrize("writer", FORMATS)
def test_no_format_holds_redacted_text(writer):
    result = run([full("SECRET", id="kept")])
    assert "SECRET" in written(writer, result)
    assert "SECRET" not in written(writer, redact(result))
    assert "kept" in written(writer, redact(result))


def test_redaction_keeps_the_numbers():
    result, redacted = typical(), redact(typical())
    assert (redacted.stats, redacted.counts) == (result.stats, result.counts)
    claims = redacted.samples[1].details["faithfulness"].evidence
    assert [claim.unsupported for claim in claims] == [False, True]
    assert redacted.samples[1].tenant_id == "south"


@pytest.mark.parametrize("writer", FORMATS[1:])
def test_a_run_with_no_samples_is_reported(writer):
    assert written(writer, run([], metrics=["m"], thresholds={"m": 0.5}, judge=None)).strip()


def test_writing_imports_nothing_heavy():
    modules = ", ".join(writer.__name__ for writer in FORMATS)
    code = f"import sys, airjudge.cli.report, airjudge.cli.compare, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jinja2", "numpy", "pydantic"} & set(loaded)
