"""A quality gate for CI: `pytest test_quality_gate.py`. The `judge` fixture comes with airjudge."""

from pathlib import Path

from airjudge import faithfulness
from airjudge.testing import assert_score, assert_thresholds


def test_retrieval_finds_what_the_questions_need(judge):
    dataset = Path(__file__).with_name("support-bot.jsonl")
    assert_thresholds(dataset, {"contextRelevance": 0.7}, judge)


def test_the_refund_answer_is_grounded(judge):
    sample = {
        "question": "When will I get my refund?",
        "answer": "Refunds are paid within 5 working days.",
        "contexts": ["Refunds are paid to the original payment method within 5 working days."],
    }
    assert_score(sample, faithfulness, 0.8, judge)
