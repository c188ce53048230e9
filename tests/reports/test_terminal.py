import io

import pytest
from reports.made_up import run, sample, typical

from airjudge.reports.summary import percent
from airjudge.reports.terminal import print_report
from airjudge.results import Detail


class Terminal(io.StringIO):
    def isatty(self):
        return True


def printed(result, file=None):
    file = file or io.StringIO()
    print_report(result, file)
    return file.getvalue()


def test_the_summary():
    result = typical(
        thresholds={"faithfulness": 0.8, "answerRelevance": 0.5}, weak_checks={"support": "2 of 9"}
    )
    assert (
        printed(result)
        == """\
3 samples judged by tiny in 2.0 s

metric            mean    95% interval  scored  skipped  failed
faithfulness     0.800  0.000 to 1.000       2        1       0
answerRelevance  0.850  0.215 to 1.000       2        0       1
overall          0.825

1 of 2 answers (50%) has an unsupported claim (faithfulness)

answerRelevance failed on 1 sample: it was failed
faithfulness skipped on 1 sample: it was skipped

Worst samples
  refund (south): About refund?
      faithfulness 0.60
      unsupported in the answer (0.22): We add a voucher.

Warning: The judge failed its support check and was allowed anyway: 2 of 9

Met: faithfulness is 0.8000 and meets its threshold 0.8
Missed: answerRelevance cannot pass its threshold: 1 of its scores failed
"""
    )


def test_an_unsupported_claim_outranks_low_scores():
    low = [sample(f"low{n}", answerRelevance=0.1) for n in range(9)]
    text = printed(run([*low, *typical().samples]))
    assert text.split("Worst samples\n")[1].startswith("  refund")


def test_rare_reasons_are_counted_together():
    samples = [sample(m="failed") for _ in range(7)]
    for each, reason in zip(samples, "abcdeee", strict=True):
        each.details["m"] = Detail("failed", reason)
    text = printed(run(samples))
    assert "m failed on 3 samples: e\n" in text
    assert "m failed on 2 more, for other reasons" in text


@pytest.mark.parametrize(("part", "text"), [(0, "0%"), (1, "<1%"), (999, ">99%"), (1000, "100%")])
def test_a_share_is_not_rounded_to_none_or_all(part, text):
    assert percent(part, 1000) == text


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1m" in printed(typical(), Terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in printed(typical(), Terminal())


def test_a_narrow_encoding_loses_only_its_missing_characters():
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_report(run([sample("a", "中 tea", m=0.1)]), file)
    assert b"a: ? tea" in file.buffer.getvalue()
