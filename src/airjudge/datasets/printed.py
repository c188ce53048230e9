"""Lists and objects that JSON, Python or numpy printed into a cell. Nothing is ever run."""

import ast
import json
import re
from typing import Any

from airjudge.datasets import limits
from airjudge.datasets.records import CellError

# A syntax tree takes a kilobyte an item, so an endless list is refused before it is parsed.
_PIECES = 30 * limits.CHUNKS

# The closing quote is optional so that an unclosed string is scanned once, not from each quote.
_STRING = r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?"""
_ITEM = re.compile(rf"""({_STRING}|[}})])(\s*+(?=['"{{]))?|\s++""", re.DOTALL)
_UNPARSABLE = re.compile(r"""(\\[\\'"nrtxuU])|[\\\n\r\0]""")
_ESCAPED = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\0": r"\x00"}
_WRAPPERS = ("array", "list", "np.array", "np.str_", "np.float64", "np.float32", "np.int64")
_CONSTANTS = {"nan": None, "null": None, "true": True, "false": False}


def parse_printed(text: str) -> Any:
    """The value that `text` prints, or None if it prints none."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        python, pieces = _ITEM.subn(_as_python, text.strip(), count=_PIECES)
        if pieces == _PIECES:
            raise CellError(f"has too many items; the limit is {limits.CHUNKS:,} chunks")
        return _value(ast.parse(python, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _as_python(item: re.Match[str]) -> str:
    """Add the comma that numpy leaves out, without which Python joins neighbouring strings."""
    if item[1] is None:
        return " "  # Python does not take a no-break space for a space
    if item[2] == "":
        # No printer puts two items side by side: this is a quote inside hand-written text.
        raise ValueError
    literal = _UNPARSABLE.sub(lambda found: found[1] or _ESCAPED[found[0]], item[1])
    return f"{literal}," if item[2] else literal


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value) if value is not ...:
            return value
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return {str(_value(k)): _value(v) for k, v in zip(keys, values, strict=True) if k}
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp():
            return ast.literal_eval(node)
        case ast.Call(function, [wrapped]) if ast.unparse(function) in _WRAPPERS:
            return _value(wrapped)
        case ast.Call(_, [], keywords):
            # Such as LangChain's Document(page_content='...').
            return {keyword.arg: _value(keyword.value) for keyword in keywords}
        case ast.Call():
            return ast.unparse(node)
    raise ValueError
