"""JSON Schema to a GBNF grammar whose every reply is valid and ends within a known length.

llama-cpp-python's own converter ignores numeric ranges, admits raw newlines in strings and sets
no bound on length.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from airjudge.errors import InputError, JudgeError

_LIMITS = ((400, 12), (200, 8), (100, 5), (50, 3), (20, 2), (8, 1))
"""Characters in a string and items in a list, where the schema sets none; the first that fits."""
_MOST_REPEATS = 1000  # GBNF takes a far larger bound for no bound at all
_UNENFORCED = ("pattern", "format", "multipleOf", "uniqueItems", "patternProperties", "not")
# Listed, not negated: llama.cpp lets bytes that are not UTF-8 pass for any other code point.
_CHARACTER = r'[ !#-\x5B\x5D-~\u00A0-\uD7FF\uE000-\uFFFD\U00010000-\U0010FFFF] | "\\" ["\\nt]'


class _Rule(NamedTuple):
    gbnf: str
    longest: int
    """In bytes, which bounds it in tokens."""


def bounded_grammar(schema: Mapping[str, Any], budget: int, prefix: str = "") -> str:
    """A grammar for `schema` whose longest reply takes at most `budget` tokens.

    The reply starts with `prefix`.
    """
    for characters, items in _LIMITS:
        builder = _Builder(schema.get("$defs", {}), characters, items)
        root = _series([_text(prefix), builder.value(schema)])
        if root.longest <= budget:
            return "\n".join([f"root ::= {root.gbnf}", *builder.rules, ""])
    raise JudgeError("The prompt leaves too little of the judge's context for this reply.")


class _Builder:
    def __init__(self, definitions: Mapping[str, Any], characters: int, items: int) -> None:
        self.rules = [f"char ::= {_CHARACTER}"]
        self._definitions = definitions
        self._characters, self._items = characters, items
        self._open: list[str] = []

    def value(self, schema: Mapping[str, Any] | bool) -> _Rule:
        rule = self._build({} if isinstance(schema, bool) else schema)
        name = f"r{len(self.rules)}"
        self.rules.append(f"{name} ::= {rule.gbnf}")
        return _Rule(name, rule.longest)

    def _build(self, schema: Mapping[str, Any]) -> _Rule:
        for keyword in _UNENFORCED:
            if keyword in schema:
                raise InputError(f"A reply's schema cannot use `{keyword}`: it is not enforced.")
        match schema:
            case {"$ref": reference}:
                return self._reference(reference.rpartition("/")[2])
            case {"const": value}:
                return _text(json.dumps(value, ensure_ascii=False))
            case {"enum": values}:
                return _either([self._build({"const": value}) for value in values])
            case {"anyOf": options} | {"oneOf": options}:
                return _either([self.value(option) for option in options])
            case {"type": "object", "properties": properties}:
                pairs = [
                    _series([self._build({"const": name}), _text(": "), self.value(field)])
                    for name, field in properties.items()
                ]
                return _series([_text("{"), _series(pairs, ", "), _text("}")])
            case {"type": "object"}:
                key = self.value({"type": "string", **schema.get("propertyNames", {})})
                pair = _series(
                    [key, _text(": "), self.value(schema.get("additionalProperties", {}))]
                )
                return self._list("{}", pair, 0, schema.get("maxProperties"))
            case {"type": "array", "prefixItems": items}:
                return _series([_text("["), _series([*map(self.value, items)], ", "), _text("]")])
            case {"type": "array"}:
                item = self.value(schema.get("items", {}))
                return self._list("[]", item, schema.get("minItems", 0), schema.get("maxItems"))
            case {"type": "integer" | "number"}:
                return _number(schema)
            case {"type": "boolean"}:
                return _either([_text("true"), _text("false")])
            case {"type": "null"}:
                return _text("null")
        least = schema.get("minLength", 0)
        most = _bound(least, schema.get("maxLength"), self._characters)
        return _series([_text('"'), _Rule(f"char{{{least},{most}}}", 4 * most), _text('"')])

    def _reference(self, name: str) -> _Rule:
        if name in self._open:
            raise InputError(f"A reply's schema cannot be recursive, as {name} is.")
        self._open.append(name)
        rule = self.value(self._definitions[name])
        self._open.pop()
        return rule

    def _list(self, brackets: str, item: _Rule, least: int, most: int | None) -> _Rule:
        most = _bound(least, most, self._items)
        if not most:
            return _text(brackets)
        body = f'({item.gbnf} (", " {item.gbnf}){{{max(least - 1, 0)},{most - 1}}})'
        items = _Rule(body if least else f"{body}?", most * (item.longest + 2))
        return _series([_text(brackets[0]), items, _text(brackets[1])])


def _bound(least: int, most: int | None, usual: int) -> int:
    if least > _MOST_REPEATS:
        raise InputError(f"A reply's schema cannot demand a length over {_MOST_REPEATS}.")
    return max(least, usual if most is None else min(most, usual))


def _text(text: str) -> _Rule:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return _Rule(f'"{escaped}"', len(text.encode()))


def _series(rules: Sequence[_Rule], separator: str = "") -> _Rule:
    glue = f" {_text(separator).gbnf} " if separator else " "
    return _Rule(glue.join(r.gbnf for r in rules), sum(r.longest + len(separator) for r in rules))


def _either(rules: Sequence[_Rule]) -> _Rule:
    return _Rule(f"({' | '.join(r.gbnf for r in rules)})", max(r.longest for r in rules))


def _number(schema: Mapping[str, Any]) -> _Rule:
    """A number is a range of whole numbers, with a point before the last `places` digits."""
    for places in (0,) if schema["type"] == "integer" else (2, 4, 8):
        bounds = {
            key: Fraction(str(value)) * 10**places
            for key, value in schema.items()
            if key.lower().endswith(("minimum", "maximum"))
        }
        far = 10 ** (12 + places) + 2 * int(max(map(abs, bounds.values()), default=0))
        low = max(
            math.ceil(bounds.get("minimum", -far)),
            math.floor(bounds.get("exclusiveMinimum", -far)) + 1,
        )
        high = min(
            math.floor(bounds.get("maximum", far)),
            math.ceil(bounds.get("exclusiveMaximum", far)) - 1,
        )
        options = [
            *_magnitudes(max(low, 0), high, places),
            *(_series([_text("-"), rule]) for rule in _magnitudes(max(-high, 1), -low, places)),
        ]
        if options:
            return _either(options)
    raise InputError("A reply's schema has a number whose range is empty.")


def _magnitudes(low: int, high: int, places: int) -> Iterator[_Rule]:
    """Cover low..high with runs that share all but their last digits, such as 1[2-7][0-9]."""
    while low <= high:
        digits = str(low).zfill(places + 1)
        free = 0
        while (
            free < len(digits) - 1
            and low % 10 ** (free + 1) == 0
            and low + 10 ** (free + 1) <= high + 1
        ):
            free += 1
        first = int(digits[-1 - free])
        last = min(9, first + (high + 1 - low) // 10**free - 1)
        parts = [f'"{d}"' for d in digits[: -1 - free]] + [f"[{first}-{last}]"] + ["[0-9]"] * free
        if places:
            parts.insert(-places, '"."')
        yield _Rule(" ".join(parts), len(parts))
        low += (last - first + 1) * 10**free
