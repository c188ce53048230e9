"""Grammars, run through llama.cpp's own sampler on random logits."""

from enum import Enum
from typing import Literal

import numpy as np
import pytest
from pydantic import BaseModel, Field

from airjudge import InputError, JudgeError
from airjudge.engine.grammar import bounded_grammar
from airjudge.engine.native import Grammar, Model


class Colour(Enum):
    RED = 'r"é\\d'
    BLUE = "blue"


class Part(BaseModel):
    name: str = Field(min_length=2, max_length=5)
    colour: Colour | None


class Numbers(BaseModel):
    share: float = Field(ge=0, le=1)
    tiny: float = Field(gt=0.001, lt=0.002)
    stars: int = Field(ge=1, le=5)
    year: int = Field(gt=1987, lt=2113)
    signed: float = Field(ge=-12.5, le=0.3)
    debt: int = Field(lt=-7)
    anything: float


class Nested(BaseModel):
    text: str
    verdict: Literal["yes", "no"]
    sure: bool
    parts: list[Part] = Field(min_length=1, max_length=3)
    tags: list[str]
    pair: tuple[int, bool]
    counts: dict[str, int]


@pytest.fixture(scope="module")
def model(smollm2_135m):
    return Model(smollm2_135m, vocabulary_only=True)


@pytest.mark.parametrize(("schema", "budget", "tries"), [(Numbers, 300, 25), (Nested, 900, 8)])
def test_whatever_the_model_prefers_the_reply_is_valid_and_in_budget(model, schema, budget, tries):
    rng = np.random.default_rng(0)
    for _ in range(tries):
        grammar, reply = Grammar(model, bounded_grammar(schema.model_json_schema(), budget)), b""
        while True:
            logits = np.full(model.vocabulary_size, -50, np.float32)
            logits[:400] = rng.random(400)  # every single byte, and some words
            if model.ends_reply(token := grammar.take_likeliest(logits)):
                break
            reply += model.piece(token)
        assert len(reply) <= budget
        schema.model_validate_json(reply.decode(errors="replace"))


def test_what_cannot_be_enforced_is_refused(model):
    class Patterned(BaseModel):
        code: str = Field(pattern="^a+$")

    class Tree(BaseModel):
        children: list["Tree"]

    for schema, cause in ((Patterned, "pattern"), (Tree, "recursive")):
        with pytest.raises(InputError, match=cause):
            bounded_grammar(schema.model_json_schema(), 1000)
    with pytest.raises(JudgeError, match="too little"):
        bounded_grammar(Nested.model_json_schema(), 20)
    with pytest.raises(JudgeError, match="not valid"):
        Grammar(model, "root ::= (")
