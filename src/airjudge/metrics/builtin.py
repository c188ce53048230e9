"""The five built-in metrics, in the order of their columns."""

from airjudge.metrics.protocol import Metric
from airjudge.metrics.relevance import AnswerRelevance, ChunkRelevance
from airjudge.metrics.support import ClaimSupport

faithfulness = ClaimSupport(
    "faithfulness",
    "The mean, over the answer's claims, of the probability that the contexts support the claim.",
    "answer",
)
context_relevance = ChunkRelevance(
    "contextRelevance",
    "The probability that the best chunk helps to answer the question.",
    best_only=True,
)
answer_relevance = AnswerRelevance()
context_recall = ClaimSupport(
    "contextRecall",
    "The mean, over the ground truth's claims, of the probability that the contexts support it.",
    "ground_truth",
)
context_precision = ChunkRelevance(
    "contextPrecision",
    "The mean, over chunks, of the probability that the chunk helps to answer the question.",
    best_only=False,
)

_ALL: list[Metric] = [
    faithfulness,
    context_relevance,
    answer_relevance,
    context_recall,
    context_precision,
]
BUILT_IN = {metric.name: metric for metric in _ALL}
