"""Worker processes on this machine."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from airjudge.engine.settings import usable_cores
from airjudge.errors import JudgeError, SetupError
from airjudge.runs.workers import Call, serve

_TRIES = 3


@dataclass
class _Worker:
    """A pool of one: in a larger pool, one process's death would end them all."""

    number: int
    pool: ProcessPoolExecutor | None = None
    pid: int | None = None

    async def run(self, call: Call) -> Any:
        loop = asyncio.get_running_loop()
        try:
            if self.pool is None:
                context = multiprocessing.get_context("spawn")
                self.pool = ProcessPoolExecutor(1, context, _follow_parent)
                self.pid = await loop.run_in_executor(self.pool, os.getpid)
            return await loop.run_in_executor(self.pool, serve, call)
        except BrokenProcessPool:
            self.pid = None
            self.stop()
            raise

    def stop(self) -> None:
        if self.pool:
            if self.pid:  # it may be deep in a long judgement that nobody waits for
                with suppress(OSError):
                    os.kill(self.pid, signal.SIGTERM)
            self.pool.shutdown(cancel_futures=True)
        self.pool = self.pid = None


class LocalProcesses:
    """They share the cores equally, and take one GPU each in turn. Each starts when needed."""

    place = ""

    def __init__(self, count: int) -> None:
        self.capacity = count
        self.settings = {"workers": count}
        self._workers = [_Worker(number) for number in range(count)]
        self._idle = self._workers[::-1]
        self._served = False

    async def run(self, call: Call) -> Any:
        while not self._idle:  # only if a caller goes past `capacity`
            await asyncio.sleep(0.01)
        worker = self._idle.pop()
        threads = call.settings.threads or max(1, usable_cores() // self.capacity)
        settings = replace(call.settings, threads=threads, gpu=worker.number)
        try:
            for _ in range(_TRIES):
                with suppress(BrokenProcessPool):
                    outcome = await worker.run(replace(call, settings=settings))
                    self._served = True
                    return outcome
        finally:
            self._idle.append(worker)
        if self._served:
            raise JudgeError(f"A worker died on this judgement, {_TRIES} times over.")
        raise SetupError(
            "The workers die as they start. They may lack memory; or, in a script, the run is "
            'not under `if __name__ == "__main__":`.'
        )

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
