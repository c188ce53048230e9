"""How much of the machine a judge may use."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from airjudge.errors import InputError

SMALLEST_CONTEXT = 256
_CPU_QUOTAS = (  # cgroup v2, then v1: each holds a quota and its period
    ("cpu.max",),
    ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"),
)


@dataclass(frozen=True)
class Settings:
    """None leaves each choice to the engine: all cores, all layers on a GPU, all GPUs."""

    threads: int | None = None
    gpu_layers: int | None = None
    context_size: int | None = None
    gpu: int | None = None

    def __post_init__(self) -> None:
        for name, least, most in (
            ("threads", 1, 512),
            ("gpu_layers", -1, 10_000),
            ("context_size", SMALLEST_CONTEXT, 1 << 20),
        ):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and least <= value <= most):
                raise InputError(f"{name} must be a whole number from {least} to {most}.")


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use. Threads beyond a container's quota only stall."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for names in _CPU_QUOTAS:
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores
