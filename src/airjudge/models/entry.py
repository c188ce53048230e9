"""One judge of the catalogue."""

import math
import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

from airjudge.models.fields import get, get_hex, require_name, require_only

Style = Literal["t5", "chat"]


@dataclass(frozen=True, slots=True)
class Pin:
    """What one of the publisher's files must be."""

    sha256: str
    size: int


@dataclass(frozen=True, slots=True)
class Entry:
    """Where a judge comes from and what is known of it."""

    name: str
    files: dict[str, Pin]
    licence: str
    style: Style
    quantization: str
    repository: str = ""
    """Empty, like `commit`, for a judge that is on no hub and can only be imported."""
    commit: str = ""
    measured: bool = False
    note: str = ""
    calibration: dict[str, dict[str, float]] = field(default_factory=dict)
    """Named constants, by kind of check."""
    agreement: dict[str, float] = field(default_factory=dict)

    @property
    def gguf(self) -> str | None:
        """The name of the ready GGUF file, or None if the judge is converted here."""
        return next((name for name in self.files if name.endswith(".gguf")), None)

    @property
    def size(self) -> int:
        """Bytes to download."""
        return sum(pin.size for pin in self.files.values())

    def same_weights(self, other: Self) -> bool:
        """Whether installing either entry gives the same model."""
        return (self.files, self.quantization) == (other.files, other.quantization)

    def to_table(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "name"}

    @classmethod
    def from_table(cls, name: str, table: dict[str, Any]) -> Self:
        """Read an entry as models.toml and manifests hold it. Raises ValueError."""
        require_name(name)
        require_only(table, [each.name for each in fields(cls) if each.name != "name"])
        if table.get("style") not in ("t5", "chat"):
            raise ValueError('`style` must be "t5" or "chat"')
        repository = get(table, "repository", str, "")
        if repository and not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
            raise ValueError('`repository` must be like "owner/name"')
        calibration = get(table, "calibration", dict, {})
        return cls(
            name=name,
            files=_pins(get(table, "files", dict)),
            licence=get(table, "licence", str),
            style=table["style"],
            quantization=get(table, "quantization", str).upper(),
            repository=repository,
            commit=get_hex(table, "commit", 40) if repository else "",
            measured=get(table, "measured", bool, False),
            note=get(table, "note", str, ""),
            calibration={kind: _numbers(calibration, kind) for kind in calibration},
            agreement=_numbers(table, "agreement"),
        )


def _pins(files: dict[str, Any]) -> dict[str, Pin]:
    pins = {}
    for name, pin in files.items():
        try:
            pins[name] = Pin(get_hex(pin, "sha256", 64), get(pin, "size", int))
        except ValueError as error:
            raise ValueError(f"file {name!r}: {error}") from error
    ggufs = sum(name.endswith(".gguf") for name in pins)
    convertible = any(name.endswith(".safetensors") for name in pins)
    if ggufs + convertible != 1:
        raise ValueError("`files` must hold either one .gguf file or .safetensors files")
    if convertible and not {"config.json", "tokenizer.json", "tokenizer_config.json"} <= set(pins):
        raise ValueError("`files` must pin config.json, tokenizer.json and tokenizer_config.json")
    return pins


def _numbers(table: dict[str, Any], key: str) -> dict[str, float]:
    numbers = get(table, key, dict, {})
    for name, value in numbers.items():
        if type(value) not in (int, float) or not math.isfinite(value):
            raise ValueError(f"`{key}.{name}` must be a finite number")
    return {name: float(value) for name, value in numbers.items()}
