"""Threads for llama.cpp's calls. They leave the caller's thread free to be interrupted."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from airjudge.errors import JudgeError

T = TypeVar("T")


class Threads:
    """Unlike in a plain pool, cancelling a call also stops work that has begun."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count, "airjudge")
        self._current = threading.local()
        self._alone = threading.Lock()

    async def run(self, work: Callable[[], T]) -> T:
        future: Future[T] = Future()

        def serve() -> None:
            self._current.future = future
            try:
                self.pause()
                result = work()
            except BaseException as error:
                if future.set_running_or_notify_cancel():
                    future.set_exception(error)
            else:
                if future.set_running_or_notify_cancel():
                    future.set_result(result)

        self._pool.submit(serve)
        return await asyncio.wrap_future(future)

    def wait_alone(self, work: Callable[[], None]) -> None:
        """Run `work` after all that was submitted, with nothing beside it."""
        everyone = threading.Barrier(self._count, work)
        with self._alone:  # two barriers that each held some of the threads would never open
            waiting = [self._pool.submit(everyone.wait) for _ in range(self._count)]
        for future in waiting:
            future.result()

    def pause(self) -> None:
        """For the work to call now and then. Raises if it has been cancelled."""
        if self._current.future.cancelled():
            raise JudgeError("The judgement was cancelled.")
