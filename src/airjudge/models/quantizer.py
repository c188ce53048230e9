"""Quantizes in a child process.

It is one C call of up to minutes. In our own process Ctrl-C could not end it, and would even be
lost, since Python would raise it inside llama.cpp's log callback.
"""

import os
import subprocess
import sys
from pathlib import Path

from airjudge.errors import SetupError


def quantize(source: Path, target: Path, quantization: str) -> None:
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__, source, target, quantization],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if child.returncode:
        said = child.stdout or (
            f"Cannot quantize the model: its process ended with status {child.returncode}. "
            + child.stderr.strip().rpartition("\n")[2]
        )
        raise SetupError(said.strip())


if __name__ == "__main__":
    from airjudge.engine import native

    try:
        native.quantize(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    except SetupError as error:
        print(error)
        sys.exit(1)
