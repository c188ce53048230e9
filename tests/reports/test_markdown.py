import random

import pytest
from markdown_it import MarkdownIt
from reports.made_up import AWKWARD, awkward, run, sample, typical

from airjudge.reports.markdown import escape, to_markdown
from airjudge.reports.text import printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def structure(result):
    tokens = PARSER.parse(to_markdown(result))
    inline = {child.type for token in tokens for child in token.children or []}
    return {token.type for token in tokens}, inline


def test_it_has_the_scores_the_claims_and_the_judge():
    page = PARSER.render(to_markdown(typical(thresholds={"faithfulness": 0.9})))
    assert '<td>faithfulness</td>\n<td style="text-align:right">0.800</td>' in page
    assert "<li>Missed: faithfulness is 0.8000, under its threshold 0.9</li>" in page
    assert "We add a voucher.</li>" in page
    assert "a-set 0.86" in page
    assert "not measured" in to_markdown(typical(judge=None))


def test_any_line_reads_back_as_its_text():
    chance = random.Random(0)
    for _ in range(1000):
        line = printable("".join(chance.choices(AWKWARD, k=chance.randint(1, 4)))).strip() or "x"
        _, inline, _ = PARSER.parse(escape(line))
        assert [child.type for child in inline.children] == ["text"]
        assert inline.children[0].content.replace("\u2060", "") == line


@pytest.mark.parametrize("seed", range(15))
def test_sample_text_adds_no_markup(seed):
    blocks, inline = structure(awkward(seed))
    assert blocks <= structure(typical(weak_checks={"a": "b"}))[0]
    assert inline == {"text", "strong_open", "strong_close"}


def test_github_finds_no_link_and_no_mention():
    assert escape("http://a www.b @c") == r"http\://a www\.b @&#8288;c"


def test_a_large_run_fits_a_comment_and_says_what_it_left_out():
    text = to_markdown(run([sample(str(n), "long " * 200, m=0.1) for n in range(2000)]))
    assert len(text) < 65_536
    assert "The first 100 of 2,000" in text
