"""The obvious way to judge with a local model: a rubric for each metric, and a written score."""

import json
from pathlib import Path
from typing import Any

from llama_cpp import Llama

from airjudge import Sample

RUBRIC = """You are an expert evaluator of retrieval-augmented generation systems. Your task is to \
rate one sample on {name}. {definition}

Read all of the material below with care before you decide. Judge only by what is written there, \
and do not use your own knowledge of the subject. Do not reward length, confidence or style, and \
do not let other qualities of the sample affect this rating.

Use this scale:
- 1.0: Excellent. {subject} meets the definition in full, with no exception at all.
- 0.75: Good. {subject} mostly meets the definition, with one or two minor lapses.
- 0.5: Partial. {subject} meets about half of the definition and clearly misses the rest.
- 0.25: Poor. {subject} meets only a small part of the definition.
- 0.0: Failing. {subject} does not meet the definition in any way.

Values between these steps are allowed where a sample falls between two descriptions.

{material}

Reply with one JSON object and nothing else: {{"score": <a number from 0.0 to 1.0>}}"""
METRICS = {
    "faithfulness": (
        "An answer is faithful when the context supports each of its factual claims.",
        "The answer",
        ("context", "answer"),
    ),
    "context relevance": (
        "A context is relevant when it holds the information that the question needs.",
        "The context",
        ("question", "context"),
    ),
    "answer relevance": (
        "An answer is relevant when it addresses the question directly and completely.",
        "The answer",
        ("question", "answer"),
    ),
    "context recall": (
        "Recall is high when each fact of the ground truth can be found in the context.",
        "The context",
        ("question", "context", "ground truth"),
    ),
    "context precision": (
        "Precision is high when each chunk of the context is useful for the question.",
        "The context",
        ("question", "context"),
    ),
}
SCHEMA = {"type": "object", "properties": {"score": {"type": "number"}}, "required": ["score"]}


class PlainMethod:
    def __init__(self, model: Path, threads: int) -> None:
        self._llama: Any = Llama(
            str(model),
            n_ctx=4096,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=True,
            verbose=False,
        )

    def score(self, sample: Sample) -> dict[str, float]:
        texts = {
            "question": sample.question,
            "answer": sample.answer,
            "context": "\n".join(f"[{n}] {text}" for n, text in enumerate(sample.contexts, 1)),
            "ground truth": sample.ground_truth,
        }
        scores = {}
        for name, (definition, subject, shown) in METRICS.items():
            material = "\n\n".join(f"{part.upper()}:\n{texts[part]}" for part in shown)
            prompt = RUBRIC.format(
                name=name, definition=definition, subject=subject, material=material
            )
            reply = self._llama.create_chat_completion(
                [{"role": "user", "content": prompt}],
                response_format={"type": "json_object", "schema": SCHEMA},
                temperature=0,
                max_tokens=64,
            )
            scores[name] = json.loads(reply["choices"][0]["message"]["content"])["score"]
        return scores
