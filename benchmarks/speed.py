"""Seconds a sample for all five metrics: airjudge, the plain method and DeepEval, in one run.

python benchmarks/speed.py DATASET [--rows 6] [--deepeval-python ENV/bin/python]

Every method gets the same rows and all cores. Loading a model is not timed.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import asdict, replace
from pathlib import Path

from plain_method import PlainMethod

from airjudge import LlamaCppProvider, Sample, evaluate, load_dataset
from airjudge.engine.settings import usable_cores
from airjudge.metrics.sentences import sentences
from airjudge.models.store import locate

CHAT = "smollm2-1.7b"


def choose(path: Path, count: int) -> list[Sample]:
    """Evenly spaced rows with different questions, so that no method can reuse a judgement.

    A row with no ground truth gets its first context sentence as one, so that all five run.
    """
    rows = list({row.question: row for row in load_dataset(path)}.values())
    return [
        replace(row, ground_truth=row.ground_truth or next(sentences(row.contexts[0])).text)
        for row in rows[:: len(rows) // count][:count]
    ]


def time_airjudge(model: str, rows: list[Sample]) -> list[float]:
    """One row at a time, which leaves cores idle between rows: a bulk run is no slower."""
    with LlamaCppProvider(model) as judge:
        seconds = []
        for row in [Sample("Why?", "It is so.", ("It is.",), "It is."), *rows]:
            started = time.perf_counter()
            result = evaluate([row], judge, cache=False, allow_weak_judge=True)
            seconds.append(time.perf_counter() - started)
            assert not any(counts.failed for counts in result.counts.values())
        return seconds[1:]


def time_plain(rows: list[Sample]) -> list[float]:
    method, seconds = PlainMethod(locate(CHAT).path, usable_cores()), []
    for row in rows:
        started = time.perf_counter()
        method.score(row)
        seconds.append(time.perf_counter() - started)
    return seconds


def time_deepeval(python: str, rows: list[Sample]) -> list[float]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} --n_ctx 8192 --flash_attn true --logits_all false "
        f"--n_threads {usable_cores()} --n_threads_batch {usable_cores()}"
    )
    # llama-cpp-python's server, so that every method runs on the very same build of llama.cpp.
    command = [sys.executable, "-m", "llama_cpp.server", "--model", str(locate(CHAT).path)]
    with subprocess.Popen(
        [*command, *options.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not healthy(port):
                assert server.poll() is None, "pip install 'llama-cpp-python[server]'"
                time.sleep(0.5)
            output = subprocess.check_output(
                [python, Path(__file__).with_name("deepeval_method.py"), str(port)],
                input=json.dumps([asdict(row) for row in rows]).encode(),
                env=os.environ | {"DEEPEVAL_TELEMETRY_OPT_OUT": "1"},
            )
        finally:
            server.kill()
    return list(json.loads(output.splitlines()[-1]))


def healthy(port: int) -> bool:
    try:
        urllib.request.urlopen(f"http://127.0.0.1:{port}/v1/models").close()
    except OSError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--rows", type=int, default=6)
    parser.add_argument("--judges", nargs="+", default=["flan-t5-base", "flan-t5-large", CHAT])
    parser.add_argument("--deepeval-python", help="the Python of an environment with DeepEval")
    parser.add_argument("--deepeval-rows", type=int, default=2)
    arguments = parser.parse_args()
    rows = choose(arguments.dataset, arguments.rows)
    ours = {f"airjudge, {model}": time_airjudge(model, rows) for model in arguments.judges}
    peers = {"plain method": time_plain(rows)}
    print("Seconds by row:", json.dumps(ours | peers), file=sys.stderr)
    if arguments.deepeval_python:
        few = rows[: arguments.deepeval_rows]
        peers["DeepEval"] = time_deepeval(arguments.deepeval_python, few)
    for name, seconds in (peers | ours).items():
        ratios = [
            f"{sum(theirs) / sum(seconds[: len(theirs)]):.1f}x {peer}"
            for peer, theirs in peers.items()
            if name in ours
        ]
        print(
            f"{name:26}{sum(seconds) / len(seconds):7.2f} s on {len(seconds)} rows",
            *ratios,
            sep="   ",
        )


if __name__ == "__main__":
    main()
