"""Text to terms: the words that carry meaning, in a form that ignores case and inflection."""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces
WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+|[{_UNSPACED}]")

_FUNCTION_WORDS = frozenset(
    WORD.findall("""
    a about after again also am an and any are as at be because been before being between both but
    by can could d did do does doing during each either for from further had has have having he her
    here hers him his how however i if in into is it its itself just ll m may me might more most my
    no nor not of on once one or other our ours out own re s same she should so some such t than
    that the their theirs them then there these they this those through to too until up us ve very
    was we were what when where whether which while who whom whose why will with would yes you your
    """)
)
_NUMBER_WORDS = {
    word: str(value)
    for value, word in zip(
        [*range(2, 21), *range(30, 100, 10)],
        WORD.findall("""
        two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
        """),
        strict=True,
    )
}
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|ed|es|ly|e|y|(?<!s)s)$")
_STEM_LENGTH = 6


def terms(text: str) -> list[str]:
    """The terms of a text, in order. A number's term starts with a digit."""
    return list(filter(None, map(term, WORD.findall(text))))


def words_by_term(text: str) -> dict[str, str]:
    """Each term of a text, with a word that gave it."""
    return {found: word for word in WORD.findall(text) if (found := term(word))}


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str:
    """One word's term, or "" for a function word."""
    if word[0].isdigit():
        number = _THOUSANDS.sub("", word).replace(",", ".")
        whole, _, fraction = number.partition(".")
        return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")
    word = word.casefold()
    if word in _FUNCTION_WORDS:
        return ""
    return _NUMBER_WORDS.get(word) or _ENDING.sub("", without_accents(word))[:_STEM_LENGTH]


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
