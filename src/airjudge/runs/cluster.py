"""Workers on a Dask cluster. TLS and time-outs come from Dask's own configuration."""

import asyncio
from concurrent.futures import CancelledError
from typing import Any
from uuid import uuid4

from airjudge.errors import JudgeError, SetupError
from airjudge.runs.workers import Call, serve

try:
    import distributed
except ImportError as error:
    raise SetupError("A cluster needs Dask. Run: pip install distributed") from error

_dask: Any = distributed
_PATIENCE = 120  # seconds to wait for a first worker


class Cluster:
    place = "cluster"
    capacity = 256  # workers come and go; the scheduler queues what they cannot take yet

    def __init__(self, address: str) -> None:
        self.settings: dict[str, int] = {}
        try:
            self._client = _dask.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SetupError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            self.close()
            raise SetupError(f"No worker joined {address} in {_PATIENCE} seconds.") from error

    async def run(self, call: Call) -> Any:
        loop = asyncio.get_running_loop()
        ended = asyncio.Event()
        future = self._client.submit(serve, call, key=f"airjudge-{uuid4().hex}")
        future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(ended.set))
        await ended.wait()
        try:
            # Fetching waits while a result that died with its worker is made again.
            return await asyncio.to_thread(future.result)
        except _dask.KilledWorker as error:
            raise JudgeError("Several workers in turn died on this judgement.") from error
        except (CancelledError, asyncio.CancelledError, OSError, ImportError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise SetupError(
                f"The cluster cannot go on: {error!r}. Run again to resume."
            ) from error

    def close(self) -> None:
        self._client.close()
