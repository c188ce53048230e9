"""What the default judge must get right, through the whole product."""

import random

import pytest
from quality import cases

from airjudge import (
    LlamaCppProvider,
    answer_relevance,
    context_precision,
    context_recall,
    context_relevance,
    evaluate,
    faithfulness,
)


@pytest.fixture(scope="module")
def detail(default_judge):
    with LlamaCppProvider(default_judge) as judge:

        def judged(metric, question, text, contexts):
            row = {"question": question, "answer": text, "groundTruth": text, "contexts": contexts}
            [sample] = evaluate([row], judge, [metric]).samples
            return sample.scores[metric.name], sample.details[metric.name]

        yield judged


@pytest.fixture
def score(detail):
    return lambda *arguments: detail(*arguments)[0]


@pytest.mark.parametrize("case", cases.STATED, ids=lambda case: case[1])
def test_what_the_contexts_state_is_supported(score, case):
    assert score(faithfulness, *case) == score(context_recall, *case) >= 0.85


@pytest.mark.parametrize("case", cases.INVENTED, ids=lambda case: case[1])
def test_what_is_invented_is_not(score, case):
    assert score(faithfulness, *case) == score(context_recall, *case) <= 0.2


@pytest.mark.parametrize("name", cases.ALTERED)
def test_one_altered_detail_is_noticed(score, name, request):
    if name == "added qualifier":
        request.applymarker(pytest.mark.xfail(reason="a known miss, which the README names"))
    assert score(faithfulness, *cases.ALTERED[name]) < 0.5


@pytest.mark.parametrize("name", cases.REWORDED)
def test_other_words_for_the_truth_raise_no_alarm(detail, name):
    assert detail(faithfulness, *cases.REWORDED[name])[1].unsupported_claims == 0


@pytest.mark.parametrize(("question", "good", "bad"), cases.ANSWERS)
def test_answer_relevance(score, question, good, bad):
    assert score(answer_relevance, question, good, []) >= 0.85
    assert score(answer_relevance, question, bad, []) <= 0.2


@pytest.mark.parametrize(("question", "good", "bad"), cases.INDIRECT_ANSWERS)
def test_an_answer_that_does_not_echo_its_question_is_relevant(score, question, good, bad):
    assert score(answer_relevance, question, good, []) > 0.5
    assert score(answer_relevance, question, bad, []) <= 0.2


@pytest.mark.parametrize(("question", "good", "bad"), cases.CHUNKS)
def test_chunk_relevance(score, question, good, bad):
    assert score(context_relevance, question, "", [bad, good]) >= 0.85
    assert score(context_relevance, question, "", [bad]) <= 0.2
    assert score(context_precision, question, "", [bad, good]) == pytest.approx(0.5, abs=0.1)


def test_support_in_the_middle_of_50_000_words_is_found(detail):
    rng = random.Random(0)
    things, places = ["bridge", "museum", "tunnel", "school"], ["Oslo", "Bergen", "Molde", "Alta"]
    hay = [
        f"The {rng.choice(things)} in {rng.choice(places)} was built in {rng.randint(1900, 2020)}."
        for _ in range(6250)
    ]
    hay[3000] = "The tunnel in Bergen was designed by Ingrid Aas."
    contexts = [" ".join(hay)]
    assert len(contexts[0].split()) >= 50_000
    found, evidence = detail(
        faithfulness, "Who?", "Ingrid Aas designed the tunnel in Bergen.", contexts
    )
    assert found >= 0.85
    assert evidence.evidence[0].source.text == hay[3000]
    assert (
        detail(faithfulness, "Who?", "Ingrid Aas designed the school in Oslo.", contexts)[0] < 0.5
    )
