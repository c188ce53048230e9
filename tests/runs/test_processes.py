"""Real runs that are killed, interrupted, and spread over workers."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import psutil
import pytest
from fakes import row, write_rows
from processes import AIRJUDGE, free_port, running, saved, wait_until

from airjudge import LlamaCppProvider, SetupError, evaluate, to_csv
from airjudge.engine.settings import Settings
from airjudge.runs.cache import Cache
from airjudge.runs.workers import Call, serve

ROWS = [
    row(question=f"When did museum {n} open?", contexts=[f"Museum {n} opened in {1960 + n}."])
    for n in range(40)
]


@pytest.fixture(scope="module")
def unbroken(flan_t5_base):
    with LlamaCppProvider(flan_t5_base) as judge:
        return to_csv(evaluate(ROWS, judge, cache=False))


@pytest.fixture
def command(shared_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "rows.jsonl", ROWS)
    options = "eval rows.jsonl -m flan-t5-base --checkpoint saved -o out.csv"
    return [*AIRJUDGE, *options.split()]


def written(folder):
    return (folder / "out.csv").read_bytes().decode("utf-8-sig")


def test_a_run_killed_20_times_resumes_and_judges_nothing_twice(command, unbroken, tmp_path):
    Cache(tmp_path / "saved").close()
    with closing(sqlite3.connect("saved")) as db:
        db.executescript("""
            CREATE TABLE writes (key);
            CREATE TRIGGER logged AFTER INSERT ON judgements
            BEGIN INSERT INTO writes VALUES (new.key); END;
        """)
    rng = random.Random(0)
    for number in range(20):
        with running(*command) as run:
            target = saved("saved") + 1
            if number % 4:  # the others die as they start
                wait_until(lambda run=run, n=target: saved("saved") >= n or run.poll() is not None)
            time.sleep(rng.uniform(0, 0.1 if number % 4 else 0.5))
    assert saved("saved") > 0
    subprocess.run(command, check=True, capture_output=True)
    assert written(tmp_path) == unbroken
    with closing(sqlite3.connect("saved")) as db:
        assert db.execute("SELECT count(*) FROM writes").fetchone()[0] == saved("saved")


@pytest.mark.parametrize("more", [[], ["--workers", "2"]])
def test_ctrl_c_says_how_to_resume(command, more, tmp_path):
    with running(*command, *more, stderr=subprocess.PIPE, text=True, process_group=0) as run:
        wait_until(lambda: saved("saved"))
        os.killpg(run.pid, signal.SIGINT)
        said = run.communicate()[1]
    assert run.returncode == 130
    assert said.endswith("saved: run the same command again to resume.\n")
    assert "Traceback" not in said
    assert not (tmp_path / "out.csv").exists()


def workers_of(run):
    return [p for p in psutil.Process(run.pid).children() if "spawn_main" in " ".join(p.cmdline())]


def test_local_workers_give_the_same_csv_though_one_dies(command, unbroken, tmp_path):
    with running(*command, "--workers", 2) as run:
        wait_until(lambda: saved("saved") > 5)
        first, _ = workers_of(run)
        first.kill()
        assert run.wait() == 0
    assert written(tmp_path) == unbroken


def test_workers_do_not_outlive_a_killed_run(command):
    with running(*command, "--workers", 2) as run:
        wait_until(lambda: saved("saved") > 5)
        workers = workers_of(run)
    assert len(workers) == 2

    def ended(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(ended, workers)))


def test_a_dask_cluster_gives_the_same_csv_though_a_worker_dies(command, unbroken, tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host"]
    worker = [*dask, "worker", address, "--nthreads", 1, "--no-nanny", *local, "127.0.0.1"]
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", *local, address))
        first, _ = (stack.enter_context(running(*worker)) for _ in range(2))
        run = stack.enter_context(running(*command, "--scheduler", address, "--threads", 1))
        wait_until(lambda: saved("saved") > 30 or run.poll() is not None)
        first.kill()
        assert run.wait() == 0
    assert written(tmp_path) == unbroken


def test_a_worker_with_other_weights_refuses(flan_t5_base):
    call = Call(str(flan_t5_base), Settings(), ("0" * 64,), {}, "check", ([],))
    outcome = serve(call)
    assert isinstance(outcome, SetupError)
    assert LlamaCppProvider(flan_t5_base).file.sha256 in str(outcome)
