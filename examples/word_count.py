"""Gentrace's `addEval()`, locally: score each email by how near it is to 100 words."""

import math

from airjudge import get_test_runners, print_report, submit_test_runners


def write_email(request: str) -> str:
    """Stands for your own pipeline."""
    return f"Dear customer, you asked us this: {request} " + "We are looking into it. " * len(
        request
    )


def length_score(words: int, ideal: int = 100, spread: int = 30) -> float:
    return math.exp(-0.5 * ((words - ideal) / spread) ** 2)


pairs = get_test_runners(
    [
        {"id": "short", "question": "Where is my bike?"},
        {"id": "long", "question": "Could you tell me when my bike will arrive?"},
    ]
)
for run, case in pairs:
    email = run.measure(write_email, case.question)
    run.add_eval(name="response-length-score", value=length_score(len(email.split())))

print_report(submit_test_runners(pairs))
