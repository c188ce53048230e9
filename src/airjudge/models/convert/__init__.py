"""A publisher's safetensors to an unquantized GGUF."""

from collections.abc import Mapping
from pathlib import Path

from gguf import GGUFWriter

from airjudge.errors import InputError
from airjudge.models.convert import llama, t5
from airjudge.models.convert.source import Source, UnsupportedError
from airjudge.models.convert.tensors import write_tensors

_ARCHITECTURES = {"t5": t5.describe, "llama": llama.describe}


def convert(name: str, files: Mapping[str, Path], target: Path) -> None:
    """Convert the model made of `files`, which are keyed by the publisher's names for them."""
    try:
        source = Source(files)
        architecture = source.config.get("model_type")
        if architecture not in _ARCHITECTURES:
            raise UnsupportedError(f"its architecture is {architecture!r}, not T5 or Llama")
        writer = GGUFWriter(target, architecture)
        writer.add_name(name)
        write_tensors(writer, source, _ARCHITECTURES[architecture](writer, source))
    except UnsupportedError as error:
        raise InputError(
            f"Cannot convert {name} faithfully: {error}. Import a GGUF of this model instead."
        ) from error
    except KeyError as error:
        raise InputError(f"Cannot convert {name}: its JSON files lack {error}.") from error
    except (ValueError, TypeError, AttributeError, IndexError, ArithmeticError) as error:
        raise InputError(f"Cannot convert {name}: {error}.") from error
