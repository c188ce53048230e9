"""Score RAG answers with open-weight judge models that run in your own process.

Each name is imported on first use, so that `airjudge --help` and pytest start at once.
`__init__.pyi` lists the same names for type checkers.
"""

from importlib import import_module

_EXPORTS = {
    "analysis.agreement": ["Agreement"],
    "analysis.calibration": ["Calibration"],
    "analysis.compare": ["Comparison", "compare"],
    "datasets.loading": ["load_dataset", "open_dataset"],
    "errors": [
        "AirjudgeError",
        "InputError",
        "JudgeError",
        "ScoreParseError",
        "SetupError",
        "ThresholdError",
        "WeakJudgeError",
    ],
    "metrics.builtin": [
        "answer_relevance",
        "context_precision",
        "context_recall",
        "context_relevance",
        "faithfulness",
    ],
    "metrics.criterion": ["Criterion", "load_criteria"],
    "metrics.parser": ["json_instruction", "parse_llm_score"],
    "metrics.protocol": ["Metric", "MetricOutput"],
    "metrics.similarity": ["cosine_similarity"],
    "providers.llamacpp": ["LlamaCppProvider"],
    "providers.openai": ["OpenAIProvider"],
    "providers.protocol": ["LlmProvider"],
    "reports.csv": ["to_csv"],
    "reports.html": ["to_html"],
    "reports.json": ["load_result", "to_json"],
    "reports.junit": ["to_junit"],
    "reports.markdown": ["to_markdown"],
    "reports.redaction": ["redact"],
    "reports.sarif": ["to_sarif"],
    "reports.terminal": ["print_report"],
    "results": ["EvaluationResult", "SampleResult"],
    "runs.evaluation": ["aevaluate", "evaluate"],
    "runs.labelled": ["agreement"],
    "runs.pipeline": [
        "LocalEvaluation",
        "LocalEvaluationDebug",
        "PipelineRun",
        "get_test_runners",
        "submit_test_runners",
    ],
    "runs.workers": ["JudgePool"],
    "samples": ["MetricInput", "Sample"],
    "version": ["__version__"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'airjudge' has no attribute {name!r}")
    return getattr(import_module(f"airjudge.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
