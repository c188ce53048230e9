"""`airjudge doctor`."""

import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from airjudge.errors import SetupError
from airjudge.version import __version__

_FAST_INSTRUCTIONS = ("avx2", "avx512_vnni", "avx_vnni")
_GPU_TOOLS = {"nvidia-smi": "CUDA", "rocminfo": "HIP"}


@click.command(name="doctor")
def command() -> None:
    """Show the build, the hardware and the judges, and what to change."""
    from airjudge.engine import native
    from airjudge.engine.settings import usable_cores
    from airjudge.files import home
    from airjudge.models.store import installed

    gpus = [str(gpu) for gpu in native.gpus()]
    features = re.findall(r"(\w+) = 1", native.cpu_features())
    memory = _memory()
    facts = {
        "airjudge": f"{__version__}, on Python {platform.python_version()}, {platform.platform()}",
        "Engine": f"llama-cpp-python {native.VERSION}",
        "CPU": f"{usable_cores()} usable cores; built with {', '.join(features) or 'nothing'}",
        "GPU": f"{', '.join(gpus)}; offload is on"
        if gpus
        else "none in this build; offload is off",
        "Memory": f"{memory / 1e9:.1f} GB" if memory else "unknown",
        "Home": str(home()),
        "Judges": ", ".join(installed()) or "none installed",
    }
    for name, fact in facts.items():
        click.echo(f"{name:10}{fact}")
    advice = [*_build_advice(features, bool(gpus)), *_judge_advice(memory)]
    click.echo("\n" + ("\n".join(f"- {line}" for line in advice) or "Nothing to change."))


def _build_advice(features: list[str], has_gpu: bool) -> Iterator[str]:
    from airjudge.engine.native import VERSION

    rebuild = f"pip install --force-reinstall --no-deps --no-cache-dir llama-cpp-python=={VERSION}"
    flags = set()
    with suppress(OSError):
        flags = set(Path("/proc/cpuinfo").read_text().split())
    if unused := [
        n.upper() for n in _FAST_INSTRUCTIONS if n in flags and n.upper() not in features
    ]:
        yield f"This CPU has {', '.join(unused)}, which the build does not use. Run: {rebuild}"
    backends = [backend for tool, backend in _GPU_TOOLS.items() if shutil.which(tool)]
    if sys.platform == "darwin":
        backends.append("METAL")
    if backends and not has_gpu:
        yield f"To use this machine's GPU, run: CMAKE_ARGS=-DGGML_{backends[0]}=on {rebuild}"


def _judge_advice(memory: int | None) -> Iterator[str]:
    from airjudge.models.catalogue import default_judge
    from airjudge.models.store import installed, locate

    for name in dict.fromkeys([default_judge(), *installed()]):
        try:
            size = locate(name).path.stat().st_size
        except SetupError as error:
            yield str(error)
        else:
            if memory and size > memory * 0.7:
                yield f"{name} takes {size / 1e9:.1f} GB, too much here. Use a smaller judge."


def _memory() -> int | None:
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return None
