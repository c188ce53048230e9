import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airjudge.metrics.claims import claims, makes_claims
from airjudge.metrics.evidence import Contexts
from airjudge.metrics.sentences import LONGEST, pieces, sentences
from airjudge.metrics.words import terms

FACT = "The basic plan costs 9 euros a month."
OTHER = "The plus plan adds insurance against theft."


def texts(answer):
    return [claim.text for claim in claims(answer)]


@pytest.mark.parametrize(
    "answer",
    [
        f"{FACT} {OTHER}",
        f"{FACT}\r\n\r\n{OTHER}\r\n",
        f"- {FACT}\n- {OTHER}",
        f"1. {FACT}\n2) {OTHER}",
        f"• {FACT}\n• {OTHER}",
        f"## Plans\n\n**Prices**\n\n> {FACT}\n\n---\n\n{OTHER}",
        f"Sure! Here is what I found:\n\n{FACT} {OTHER}\n\nI hope this helps! Anything else?",
        f"Based on the provided passages, {FACT} Passage 2 states that {OTHER}",
        f"{FACT[:-1]} [1]. {OTHER}[2][3]",
        f"{FACT[:-1]} (Passage 1). However, {OTHER[:-1]} [doc2].",
        "The **basic** plan costs `9` euros a\nmonth. "
        "The [plus plan](https://example.com/plus) adds insurance against theft.",
        f"No, {FACT} {OTHER}",
        f"I don't know the rest, but {FACT} {OTHER}",
    ],
)
def test_layout_and_framing_do_not_change_the_claims(answer):
    assert texts(answer) == [FACT, OTHER]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "I don't know.",
        "I'm sorry, but I cannot answer that question.",
        "Unable to answer based on given passages.",
        "The provided context does not contain information about refunds.",
        "Unfortunately, I couldn't find that. Could you rephrase your question?",
        "There is no information about this in the documents.",
        "That is not mentioned in the context.",
        "Das weiß ich leider nicht.",
        "N/A",
        "Hmm, I wasn't able to find anything on gyms. Please contact HR for more information.",
        "Sorry, that's outside what I can help with.",
    ],
)
def test_a_refusal_has_no_claims(answer):
    assert claims(answer) == []
    assert not makes_claims(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "The policy does not cover water damage to the motor.",
        "I cannot process refunds after the first 30 days.",
        "Please contact your manager before you book the trip.",
        "Text files that exceed 5 MB are rejected at upload.",
        "Cannot find module errors mean that the package is missing.",
        "You cannot find the serial number on the frame itself.",
        "If you have any questions, call our hotline on 555 0100.",
        "No information is shared with third parties at any time.",
        "We cannot help with bikes that were bought from other shops.",
        "Documents show up in your account within one hour.",
        "Here is what it costs you: nothing at all, for ever.",
    ],
)
def test_a_fact_that_sounds_like_framing_is_a_claim(answer):
    assert texts(answer) == [answer]


def test_short_items_are_read_with_their_lead_in():
    assert texts("Side effects include:\n- nausea\n- dry mouth") == [
        "Side effects include: nausea",
        "Side effects include: dry mouth",
    ]


@pytest.mark.parametrize("opening", ["The plus plan costs $99 and offers:", "# Now 40% cheaper"])
def test_a_fact_in_a_lead_in_or_heading_is_still_judged(opening):
    assert opening.strip("# :") in texts(f"{opening}\n- {OTHER}")[0]


def test_a_table_row_is_a_claim_with_its_column_names():
    table = "| Plan | Price | Term |\n|:--|--:|---|\n| Basic | 9 euros | 1 year |\n"
    assert texts(table) == ["Plan: Basic, Price: 9 euros, Term: 1 year"]


def test_code_is_one_claim_as_written():
    code = "client = Client(key)\nclient.send(a[1], **b)"
    assert texts(f"{FACT}\n```python\n{code}\n```\n{OTHER}") == [FACT, code, OTHER]


@pytest.mark.parametrize("answer", ["Paris", "No.", "42", "**Yes**", "About 3.5 km."])
def test_a_short_answer_is_marked(answer):
    assert [claim.short for claim in claims(answer)] == [True]


def test_spans_point_into_the_answer():
    answer = f"🎉 Sure!\n\n- {FACT}\n- 你好，这是一个很长的句子。"
    spans = [answer[claim.start : claim.end] for claim in claims(answer)]
    assert spans == [FACT, "你好，这是一个很长的句子。"]


MARKDOWN = st.lists(
    st.sampled_from(["\n", "\r\n", "- ", "1. ", "# ", "```", "|", "---", "**", ":", ". ", "[1]"])
    | st.text(max_size=8)
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKDOWN)
def test_any_text_gives_claims_inside_it(text):
    found = claims(text)
    assert all(claim.text and 0 <= claim.start < claim.end <= len(text) for claim in found)
    assert bool(found) == makes_claims(text)


@settings(derandomize=True, deadline=None)
@given(st.text("ab .,\n", max_size=200), st.integers(4, 30))
def test_pieces_lose_nothing(text, longest):
    parts = [text[start:end] for start, end in pieces(text, 0, len(text), longest)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= longest for part in parts)


@pytest.mark.parametrize("text", ["word " * 5000, "x" * 20_000, "字" * 5000])
def test_text_with_no_full_stop_is_cut_and_kept(text):
    found = list(sentences(text))
    assert max(len(sentence.text) for sentence in found) <= LONGEST
    assert "".join("".join(s.text for s in found).split()) == "".join(text.split())


def test_terms_ignore_how_a_word_or_number_is_written():
    assert terms("Two Cafés cost 1,000.50") == terms("the 2 cafe costs 1000.5")
    assert terms("100") != terms("10") != terms("1.05")


def test_evidence_joins_facts_from_distant_chunks_in_order():
    filler = [f"Report number {n} is about the weather in the hills." for n in range(300)]
    contexts = Contexts(["Erik Hamre founded Nordlys.", *filler, "Its wind farm opened in 2022."])
    places = contexts.select(terms("Erik Hamre opened a wind farm in 2022"), [])
    assert contexts.text(places).startswith("Erik Hamre founded Nordlys.")
    assert contexts.text(places).endswith("Its wind farm opened in 2022.")
    assert len(places) < 6
    assert contexts.source(places[0]).chunk == 302
