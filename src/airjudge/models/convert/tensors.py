"""Streams tensors into a GGUF, so that memory holds one at a time."""

import math
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from gguf import GGMLQuantizationType, GGUFWriter, LlamaFileType
from numpy.typing import NDArray

from airjudge.models.convert.source import Source, Stored, UnsupportedError


@dataclass(frozen=True, slots=True)
class Tensor:
    """What one of the publisher's tensors must be, and its name in the GGUF."""

    name: str
    shape: tuple[int, ...]
    rotary_heads: int = 0
    """The number of heads whose rows must be reordered for llama.cpp's RoPE."""


@dataclass(frozen=True, slots=True)
class Plan:
    """Every tensor of an architecture, by the publisher's name for it."""

    tensors: dict[str, Tensor]
    unused: tuple[str, ...]
    """Endings of the names of tensors that are copies, or that the model never reads."""
    keep_bfloat16: bool
    """Whether BF16 matrices stay so, which halves the file. All else becomes F32."""


def write_tensors(writer: GGUFWriter, source: Source, plan: Plan) -> None:
    """Write the whole file, whose metadata `writer` already holds."""
    stored = source.tensors()
    _check(stored, plan)
    narrow = {
        name
        for name, tensor in plan.tensors.items()
        if plan.keep_bfloat16 and stored[name].dtype == "BF16" and len(tensor.shape) == 2
    }
    writer.add_file_type(LlamaFileType.MOSTLY_BF16 if narrow else LlamaFileType.ALL_F32)
    for name, tensor in plan.tensors.items():
        dtype = np.dtype(np.uint16 if name in narrow else np.float32)
        kind = GGMLQuantizationType.BF16 if name in narrow else GGMLQuantizationType.F32
        size = math.prod(tensor.shape) * dtype.itemsize
        writer.add_tensor_info(f"{tensor.name}.weight", tensor.shape, dtype, size, kind)
    with closing(writer):
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in plan.tensors.items():
            values = stored[name].read() if name in narrow else stored[name].read_float32()
            if tensor.rotary_heads:
                values = _interleave(values, tensor.rotary_heads)
            writer.write_tensor_data(values)


def _check(stored: dict[str, Stored], plan: Plan) -> None:
    for name, tensor in plan.tensors.items():
        if name not in stored:
            raise UnsupportedError(f"it has no tensor {name}")
        if stored[name].shape != tensor.shape:
            raise ValueError(
                f"the tensor {name} has the shape {stored[name].shape}, "
                f"but config.json implies {tensor.shape}"
            )
    for name in stored:
        if name not in plan.tensors and not name.endswith(plan.unused):
            raise UnsupportedError(f"there is no place for its tensor {name}")


def _interleave(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    order = np.arange(len(rows)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return rows[order.ravel()]
