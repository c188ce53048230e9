"""The rules for scores, with a fake judge."""

import math

import pytest
from fakes import FakeProvider, row

from airjudge import (
    Criterion,
    InputError,
    context_precision,
    context_relevance,
    cosine_similarity,
    evaluate,
    faithfulness,
    load_criteria,
)


def judged(provider=None, metrics=None, **changes):
    provider = provider or FakeProvider(0.9)
    return evaluate([row(**changes)], provider, metrics, include_reasoning=True).samples[0]


def test_faithfulness_is_the_mean_over_claims_and_counts_the_unsupported():
    provider = FakeProvider(lambda prompt: 0.1 if "rooftop" in prompt else 0.9)
    answer = "The museum first opened in 1974. It also has a large rooftop café."
    sample = judged(provider, [faithfulness], answer=answer)
    assert sample.scores == {"faithfulness": pytest.approx(0.5)}
    assert sample.details["faithfulness"].unsupported_claims == 1
    assert 'Unsupported (0.10): "It also has a large rooftop' in sample.reasoning["faithfulness"]
    assert "chunk 1" in sample.reasoning["faithfulness"]


def test_precision_is_the_mean_and_relevance_the_best_of_the_same_checks():
    provider = FakeProvider(lambda prompt: 0.3 if "Tickets" in prompt else 0.9)
    contexts = ["", "Tickets cost 14 euros.", "It opened in 1974."]
    sample = judged(provider, [context_relevance, context_precision], contexts=contexts)
    assert sample.scores == pytest.approx({"contextRelevance": 0.9, "contextPrecision": 0.4})
    assert sample.details["contextRelevance"].evidence[0].source.chunk == 3
    assert len(provider.prompts) == 2


def test_recall_is_skipped_without_a_ground_truth():
    sample = judged(groundTruth=None)
    assert "contextRecall" not in sample.scores
    assert sample.details["contextRecall"].status == "skipped"
    assert "ground truth" in sample.details["contextRecall"].reason


@pytest.mark.parametrize("answer", ["", "I don't know."])
def test_a_refusal_skips_faithfulness_and_is_not_relevant(answer):
    sample = judged(answer=answer)
    assert sample.details["faithfulness"].status == "skipped"
    assert sample.scores["answerRelevance"] == 0


def test_no_contexts_is_a_retrieval_failure():
    assert judged(contexts=[]).scores == {
        "faithfulness": 0,
        "contextRelevance": 0,
        "answerRelevance": 0.9,
        "contextRecall": 0,
        "contextPrecision": 0,
    }


def test_a_short_answer_is_judged_with_its_question():
    provider = FakeProvider(0.9)
    judged(provider, [faithfulness], answer="1974")
    assert "When did the museum open?" in provider.prompts[0]


def test_the_end_of_a_huge_chunk_is_judged():
    provider = FakeProvider(lambda prompt: 0.9 if "NEEDLE" in prompt else 0.1)
    sample = judged(provider, [context_relevance], contexts=["Some hay. " * 20_000 + "NEEDLE"])
    assert sample.scores["contextRelevance"] == 0.9
    assert max(map(len, provider.prompts)) < 30_000


@pytest.mark.parametrize(
    ("criterion", "seen"),
    [
        (Criterion("a", "Is it polite?"), {"ANS"}),
        (Criterion("a", "Does the answer cite the contexts?"), {"ANS", "CTX"}),
        (Criterion("a", "Is the question about money?"), {"QUE"}),
        (Criterion("a", "Do the answers agree?", ["groundTruth", "contexts"]), {"GRO", "CTX"}),
    ],
)
def test_a_criterion_sees_only_the_fields_that_it_names(criterion, seen):
    provider = FakeProvider(0.8)
    fields = {"question": "QUE", "answer": "ANS", "contexts": ["CTX"], "groundTruth": "GRO"}
    assert judged(provider, [criterion], **fields).scores == {"a": 0.8}
    assert {word for word in ("QUE", "ANS", "CTX", "GRO") if word in provider.prompts[0]} == seen


def test_criteria_load_from_a_file_saved_on_windows(tmp_path):
    path = tmp_path / "c.toml"
    path.write_bytes(
        '\ufeff[poli]\r\nquestion = "Très\xa0poli?"\r\nfields = ["answer"]\r\n'.encode()
    )
    [criterion] = load_criteria(path)
    assert (criterion.name, criterion.question) == ("poli", "Très poli?")


@pytest.mark.parametrize(
    "text", ["", "a = 1", "[a]", "[a]\nquestion = 3", '[a]\nquestion="x"\nfields=["b"]', "[[["]
)
def test_a_bad_criteria_file_is_named(tmp_path, text):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(InputError, match=r"c\.toml"):
        load_criteria(tmp_path / "c.toml")


def test_cosine_similarity():
    assert cosine_similarity([1, 0], [1, 1]) == pytest.approx(math.sqrt(0.5))
    assert cosine_similarity([1e200, 0], [-1e200, 0]) == -1
    assert cosine_similarity([0, 0], [1, 1]) == 0
    with pytest.raises(InputError, match="differ in size"):
        cosine_similarity([1], [1, 2])
