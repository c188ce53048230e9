"""The small closed questions that metrics put to a judge."""

from typing import Literal, NamedTuple

CheckKind = Literal["support", "passage", "answer", "criterion"]
Kind = CheckKind | Literal["freeform"]
"""What a judge can be proved on: each kind of check, and prompts sent through `complete`."""


class Check(NamedTuple):
    """One yes/no question about `text`.

    | kind      | subject             | yes means                            |
    |-----------|---------------------|--------------------------------------|
    | support   | a claim             | the text supports the claim          |
    | passage   | the user's question | the text helps to answer it          |
    | answer    | the user's question | the text addresses it                |
    | criterion | a yes/no question   | its answer, about the text, is "yes" |
    """

    kind: CheckKind
    subject: str
    text: str
    contexts: tuple[str, ...] = ()
    """For a claim, all the passages that `text` was selected from, for a judge with the room."""
    cues: tuple[tuple[str, float], ...] = ()
    """Named measures of the wording, which a calibration may weigh beside the verdict."""
