import asyncio
import math

import pytest
from fakes import FakeProvider, row

from airjudge import (
    InputError,
    LocalEvaluation,
    LocalEvaluationDebug,
    PipelineRun,
    ThresholdError,
    faithfulness,
    get_test_runners,
    load_result,
    submit_test_runners,
    to_csv,
    to_json,
)

CASES = [{"id": "a", "question": "First?"}, {"id": "b", "question": "Second?"}]


def test_added_evaluations_need_no_model_and_survive_json(tmp_path):
    pairs = get_test_runners(CASES)
    debug = LocalEvaluationDebug(resolved_prompt="p", logs=[math.nan], error=ValueError("x"))
    assert pairs[0][0].add_eval(LocalEvaluation("length", 0.5, "short", debug)) is None
    pairs[1][0].add_eval(name="tone", value=1)
    result = submit_test_runners(pairs)
    assert to_csv(result).splitlines() == [
        "id,question,length,tone,overall",
        "a,First?,0.5000,,0.5000",
        "b,Second?,,1.0000,1.0000",
    ]
    assert result.samples[0].details["length"].debug == {
        "resolvedPrompt": "p",
        "logs": [None],
        "error": "ValueError('x')",
    }
    (tmp_path / "r.json").write_text(to_json(result))
    assert load_result(tmp_path / "r.json").samples == result.samples


def test_the_judge_sees_what_the_steps_returned():
    async def generate(question):
        return "The pipeline wrote this very answer."

    [(run, case)] = pairs = get_test_runners([row()])
    run.checkpoint(inputs=case.question, outputs=["A retrieved chunk."], name="retrieve")
    asyncio.run(run.measure(generate, case.question))
    run.add_eval(name="length", value=0.2)
    provider = FakeProvider(0.8)
    result = submit_test_runners(pairs, metrics=[faithfulness], provider=provider)
    assert result.samples[0].scores == {"faithfulness": 0.8, "length": 0.2}
    assert [step.name for step in result.samples[0].steps] == ["retrieve", "generate"]
    assert "A retrieved chunk." in provider.prompts[0]
    assert "The pipeline wrote" in provider.prompts[0]


def test_a_broken_pipeline_fails_and_does_not_pass_on_a_stale_answer():
    [(run, _)] = pairs = get_test_runners([row()])
    with pytest.raises(ZeroDivisionError):
        run.measure(lambda: 1 / 0)
    with pytest.raises(ThresholdError) as caught:
        submit_test_runners(
            pairs, [faithfulness], provider=FakeProvider(1), thresholds={"overall": 0}
        )
    [sample] = caught.value.result.samples
    assert sample.details["faithfulness"].status == "failed"
    assert sample.steps[0].error == "ZeroDivisionError: division by zero"


def test_measuring_does_not_use_up_a_stream():
    stream = PipelineRun().measure(lambda words: (w.upper() for w in words), iter(["a", "b"]))
    assert list(stream) == ["A", "B"]


@pytest.mark.parametrize(("name", "value"), [("b", 1.5), ("b", math.nan), ("a", 1), ("overall", 1)])
def test_a_bad_evaluation_is_refused_at_once(name, value):
    run = PipelineRun()
    run.add_eval(name="a", value=0)
    with pytest.raises(InputError, match=name):
        run.add_eval(name=name, value=value)
