"""DeepEval's five RAG metrics. speed.py runs this in DeepEval's own environment.

It is set up for speed: no written reasons, and replies held to its schemas and to 512 tokens.
"""

import json
import sys
import time
from typing import Any

from deepeval import metrics
from deepeval.models import DeepEvalBaseLLM
from deepeval.test_case import LLMTestCase
from openai import OpenAI

METRICS = (
    metrics.FaithfulnessMetric,
    metrics.ContextualRelevancyMetric,
    metrics.AnswerRelevancyMetric,
    metrics.ContextualRecallMetric,
    metrics.ContextualPrecisionMetric,
)


class Server(DeepEvalBaseLLM):
    def load_model(self) -> OpenAI:
        return OpenAI(base_url=f"http://127.0.0.1:{sys.argv[1]}/v1", api_key="-", max_retries=0)

    def generate(self, prompt: str, schema: Any = None) -> Any:
        shape = {"type": "json_object", "schema": schema.model_json_schema()}
        reply = self.model.chat.completions.create(
            model="judge",
            messages=[{"role": "user", "content": prompt}],
            response_format=shape,
            temperature=0,
            max_tokens=512,
        )
        return schema.model_validate_json(reply.choices[0].message.content)

    async def a_generate(self, prompt: str, schema: Any = None) -> Any:
        return self.generate(prompt, schema)

    def get_model_name(self) -> str:
        return "judge"


def main() -> None:
    server, seconds = Server(), []
    for row in json.load(sys.stdin):
        case = LLMTestCase(
            input=row["question"],
            actual_output=row["answer"],
            expected_output=row["ground_truth"],
            retrieval_context=row["contexts"],
        )
        started = time.perf_counter()
        for metric in METRICS:
            try:
                judge = metric(model=server, include_reason=False, async_mode=False)
                judge.measure(case, _show_indicator=False)
            except ValueError as error:
                print(
                    f"DeepEval's {metric.__name__} failed: {type(error).__name__}", file=sys.stderr
                )
        seconds.append(time.perf_counter() - started)
        print(f"DeepEval took {seconds[-1]:.1f} s", file=sys.stderr)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
