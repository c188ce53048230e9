"""Word overlap: what a metric could score with no model, and so what a judge has to beat."""

from statistics import fmean

from airjudge.metrics.words import terms
from airjudge.samples import MetricInput


def word_overlap(metric: str, sample: MetricInput) -> float | None:
    """None for a metric that is not built in."""
    chunks = sample.contexts or [""]
    match metric:
        case "faithfulness":
            return chunk_overlap(sample.answer, "\n".join(chunks))
        case "contextRecall":
            return chunk_overlap(sample.ground_truth or "", "\n".join(chunks))
        case "answerRelevance":
            return chunk_overlap(sample.question, sample.answer)
        case "contextRelevance":
            return max(chunk_overlap(sample.question, chunk) for chunk in chunks)
        case "contextPrecision":
            return fmean(chunk_overlap(sample.question, chunk) for chunk in chunks)
    return None


def chunk_overlap(text: str, chunk: str) -> float:
    """The share of the text's terms that the chunk has."""
    wanted = set(terms(text))
    return len(wanted.intersection(terms(chunk))) / len(wanted) if wanted else 0.0
