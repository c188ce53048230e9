"""Reads a publisher's files: the JSON whole, the tensors one at a time."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# numpy has no bfloat16, so its bits travel as integers.
_DTYPES: dict[str, np.dtype[Any]] = {
    "F32": np.dtype("<f4"),
    "F16": np.dtype("<f2"),
    "BF16": np.dtype("<u2"),
}
_INDEX = "model.safetensors.index.json"
_LARGEST_HEADER = 100_000_000  # the safetensors format's own limit


class UnsupportedError(Exception):
    """llama.cpp would compute something other than what the publisher's model does."""


@dataclass(frozen=True, slots=True)
class Stored:
    """Where one tensor lies."""

    path: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def read(self) -> NDArray[Any]:
        count = math.prod(self.shape)
        values = np.fromfile(self.path, _DTYPES[self.dtype], count, offset=self.offset)
        return values.reshape(self.shape)

    def read_float32(self) -> NDArray[np.float32]:
        """Exact, for each of the stored types."""
        if self.dtype == "BF16":
            return (self.read().astype(np.uint32) << 16).view(np.float32)
        return self.read().astype(np.float32, copy=False)


class Source:
    """One model's files. Raises ValueError for those that are missing or damaged."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self.files = files
        self.config = self.json("config.json")

    def json(self, name: str) -> dict[str, Any]:
        content = self._path(name).read_bytes()
        try:
            table = json.loads(content)
        except ValueError as error:
            raise ValueError(f"{name} is not valid JSON ({error})") from error
        if not isinstance(table, dict):
            raise ValueError(f"{name} is not a JSON object")
        return table

    def count(self, key: str, default: int | None = None) -> int:
        """A size from config.json."""
        value = self.config.get(key) or default
        if type(value) is not int or not 0 < value < 2**31:
            raise ValueError(f"config.json needs a positive whole number as `{key}`")
        return value

    def require(self, key: str, value: object) -> None:
        """Refuse a setting of config.json other than the one that llama.cpp has built in."""
        if self.config.get(key, value) != value:
            raise UnsupportedError(f"config.json sets `{key}` to {json.dumps(self.config[key])}")

    def tensors(self) -> dict[str, Stored]:
        shards = ["model.safetensors"]
        if _INDEX in self.files and shards[0] not in self.files:
            shards = sorted(set(self.json(_INDEX)["weight_map"].values()))
        return {name: stored for shard in shards for name, stored in self._header(shard).items()}

    def _header(self, shard: str) -> dict[str, Stored]:
        path = self._path(shard)
        damaged = ValueError(f"{shard} is cut off, damaged or only a Git LFS pointer")
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            if length > _LARGEST_HEADER:
                raise damaged
            try:
                header = json.loads(file.read(length))
            except ValueError as error:
                raise damaged from error
        header.pop("__metadata__", None)
        room = path.stat().st_size - 8 - length
        tensors = {}
        for name, info in header.items():
            dtype, shape, (start, end) = info["dtype"], tuple(info["shape"]), info["data_offsets"]
            if dtype not in _DTYPES:
                raise UnsupportedError(f"the tensor {name} is {dtype}, not F32, F16 or BF16")
            size = math.prod(shape) * _DTYPES[dtype].itemsize
            if start < 0 or end > room or end - start != size:
                raise damaged
            tensors[name] = Stored(path, 8 + length + start, dtype, shape)
        return tensors

    def _path(self, name: str) -> Path:
        if name not in self.files:
            raise ValueError(f"{name} is missing")
        return self.files[name]
