"""Time everything around the judge, through Python and through the CLI, small and large.

python benchmarks/features.py DATASET [--rows 10000 100000] [--only PART...]

Large inputs are made by varying DATASET's rows. A fake judge scores them, so that what is timed is
airjudge's own work.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import airjudge
from airjudge.checks import Check
from airjudge.metrics.builtin import BUILT_IN
from airjudge.models.catalogue import default_judge
from airjudge.models.store import locate

ENDINGS = {
    "csv": "csv",
    "json": "json",
    "html": "html",
    "markdown": "md",
    "junit": "xml",
    "sarif": "sarif",
}
SHORT = {
    "question": "How long is the warranty?",
    "answer": "The warranty lasts two years.",
    "contexts": ["The warranty lasts two years from delivery."],
    "groundTruth": "Two years",
}


def timed(name: str, work: Callable[..., Any], *arguments: Any, times: int = 1) -> Any:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        result = work(*arguments)
        seconds.append(time.perf_counter() - started)
    print(f"{name:58}{sorted(seconds)[times // 2]:8.2f} s", flush=True)
    return result


def cli(line: str) -> None:
    program = Path(sys.executable).with_name("airjudge")
    subprocess.run([program, *line.split()], check=True, capture_output=True)


def write(path: str, rows: Iterator[dict[str, Any]] | list[dict[str, Any]]) -> None:
    with Path(path).open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def varied(samples: list[airjudge.Sample], count: int) -> Iterator[dict[str, Any]]:
    """No two rows share a question, an answer or a chunk."""
    for n in range(count):
        sample = samples[n % len(samples)]
        yield {
            "id": str(n),
            "question": f"{sample.question} ({n})",
            "answer": f"{sample.answer} The reference is {n}.",
            "contexts": [f"{chunk} See note {n}." for chunk in sample.contexts],
            "groundTruth": f"The reference for this is {n}.",
            "labels": {"answerRelevance": n % 2},
        }


class FakeJudge:
    def log_odds(self, checks: Sequence[Check]) -> list[float]:
        return [zlib.crc32(check.subject.encode()) % 100 / 10 - 3 for check in checks]


def take_the_model_out() -> None:
    airjudge.LlamaCppProvider._loaded = lambda _: FakeJudge()


def fill_cache(count: int) -> None:
    """The real provider, cache and metrics, with no model."""
    take_the_model_out()
    timed(f"evaluate, fake judge, {count} rows", airjudge.evaluate, f"{count}.jsonl")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")


def start(samples: list[airjudge.Sample], _: list[int]) -> None:
    write("one.jsonl", [SHORT])
    timed("airjudge --help", cli, "--help", times=5)
    timed(
        "airjudge eval, one short sample, cold process", cli, "eval one.jsonl --no-cache", times=5
    )
    timed("airjudge inspect, one sample", cli, "inspect one.jsonl", times=5)
    with airjudge.LlamaCppProvider() as judge:

        def score(rows: list[Any], metrics: Any = None) -> None:
            airjudge.evaluate(rows, judge, metrics, cache=False)

        score([SHORT])
        for name, metric in BUILT_IN.items():
            timed(f"evaluate, one short sample, {name}", score, [SHORT], [metric], times=3)
        words = " ".join(chunk for sample in samples for chunk in sample.contexts).split()
        for size in (5000, 50_000):
            row = {**SHORT, "answer": samples[0].answer, "contexts": [" ".join(words[:size])]}
            timed(f"faithfulness on {size} words", score, [row], [airjudge.faithfulness])
        busy, python = time.process_time(), time.thread_time()
        score(list(varied(samples[::17], 8)))
        share = 1 - (time.thread_time() - python) / (time.process_time() - busy)
        print(f"  the judge's threads take {share:.1%} of a run's CPU time")


def scale(samples: list[airjudge.Sample], counts: list[int]) -> None:
    for count in counts:
        write(f"{count}.jsonl", varied(samples, count))
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that its peak is its own
            fresh.submit(fill_cache, count).result()
    count = counts[0]
    timed(f"evaluate again, {count} rows", airjudge.evaluate, f"{count}.jsonl")
    timed(f"airjudge eval again, {count} rows", cli, f"eval {count}.jsonl")
    timed(f"agreement, cached, {count} rows", airjudge.agreement, f"{count}.jsonl")
    timed(f"airjudge agreement, cached, {count} rows", cli, f"agreement {count}.jsonl")


def readers(samples: list[airjudge.Sample], counts: list[int]) -> None:
    import pandas

    for count in counts:
        frame = pandas.DataFrame(varied(samples, count)).drop(columns="labels")
        frame.to_json("rows.jsonl", orient="records", lines=True)
        frame.to_json("rows.json", orient="records")
        frame.to_csv("rows.csv", index=False)
        frame.to_parquet("rows.parquet")
        frame.to_excel("rows.xlsx", index=False)
        for ending in ("jsonl", "json", "csv", "parquet", "xlsx"):
            timed(f"load_dataset, {ending}, {count} rows", airjudge.load_dataset, f"rows.{ending}")
            if count == counts[0]:
                timed(f"airjudge inspect, {ending}, {count} rows", cli, f"inspect rows.{ending}")


def reports(samples: list[airjudge.Sample], counts: list[int]) -> None:
    take_the_model_out()
    judged = airjudge.evaluate(varied(samples, 500), cache=False)
    for count in counts:
        rows = [replace(judged.samples[n % 500], id=str(n)) for n in range(count)]
        result = airjudge.EvaluationResult(rows, replace(judged.meta, total_samples=count))
        for name in ENDINGS:
            text = timed(f"to_{name}, {count} rows", getattr(airjudge, f"to_{name}"), result)
            if name == "json":
                Path("result.json").write_text(text, encoding="utf-8")
        timed(f"load_result, {count} rows", airjudge.load_result, "result.json")
        timed(f"compare, {count} rows", airjudge.compare, result, result)
        if count == counts[0]:
            for ending in ENDINGS.values():
                line = f"report result.json -o out.{ending}"
                timed(f"airjudge report, {ending}, {count} rows", cli, line)
            timed(f"airjudge compare, {count} rows", cli, "compare result.json result.json")


def models(*_: object) -> None:
    timed(
        "airjudge models export, the default judge",
        cli,
        f"models export {default_judge()} -o b.zip",
    )
    del os.environ["AIRJUDGE_SHARED_STORE"]
    timed("airjudge models import, that bundle", cli, "models import b.zip")
    timed("airjudge models verify", cli, "models verify")


def main() -> None:
    parts = {part.__name__: part for part in (start, scale, readers, reports, models)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    samples = airjudge.load_dataset(arguments.dataset)
    # A home of its own keeps the fake judge's scores out of the real cache.
    os.environ["AIRJUDGE_SHARED_STORE"] = str(locate(default_judge()).path.parent.parent)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["AIRJUDGE_HOME"] = folder
        for name, part in parts.items():
            if name in arguments.only:
                part(samples, arguments.rows)


if __name__ == "__main__":
    main()
