"""The sentences of a sample's contexts that bear on a claim."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from airjudge.metrics.sentences import sentences
from airjudge.metrics.words import terms
from airjudge.results import Source

_CANDIDATES = 24
_REPEAT = 0.3  # what a term is still worth each time that it has been covered
_TOPIC = 0.2  # what a term of the question is worth beside one of the claim
_AROUND = 80  # characters shown on each side of a source


class Contexts:
    """An index of sentences by their terms. Building it is linear in the contexts' length."""

    def __init__(self, chunks: Sequence[str]) -> None:
        self.chunks = chunks = tuple(chunk.strip() for chunk in chunks)
        self._sentences = [(n, s) for n, chunk in enumerate(chunks) for s in sentences(chunk)]
        self._terms = [set(terms(sentence.text)) for _, sentence in self._sentences]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, held in enumerate(self._terms):
            for term in held:
                self._places[term].append(place)

    def __len__(self) -> int:
        return len(self._sentences)

    def __contains__(self, term: str) -> bool:
        return term in self._places

    def select(self, claim: Iterable[str], topic: Iterable[str], room: int) -> list[int]:
        """Places of sentences that together cover the claim's terms, the closest first.

        They fill about `room` characters. Neighbours take what room is left, since a sentence
        often leans on the one before it.
        """
        shares = dict.fromkeys(topic, _TOPIC) | dict.fromkeys(claim, 1.0)
        worth = {
            term: share * math.log(1 + len(self) / len(self._places[term]))
            for term, share in shares.items()
            if term in self._places
        }
        shared: dict[int, list[str]] = defaultdict(list)
        for term in worth:
            for place in self._places[term]:
                shared[place].append(term)

        def gain(place: int) -> float:
            return sum(map(worth.__getitem__, shared[place]))

        candidates = heapq.nlargest(_CANDIDATES, sorted(shared), key=gain) or [0]
        chosen: list[int] = []
        while candidates and room > 0:
            best = max(candidates, key=gain)
            candidates.remove(best)
            chosen.append(best)
            room -= len(self._sentences[best][1].text)
            for term in shared[best]:
                worth[term] *= _REPEAT
        for place in chosen:  # grows as it goes, so that it spreads outwards
            for near in (place - 1, place + 1):
                if room > 0 and 0 <= near < len(self) and near not in chosen:
                    chosen.append(near)
                    room -= len(self._sentences[near][1].text)
        return chosen

    def text(self, places: Iterable[int]) -> str:
        """Those sentences, in the order of the contexts."""
        return " ".join(self._sentences[place][1].text for place in sorted(places))

    def source(self, place: int) -> Source:
        number, sentence = self._sentences[place]
        chunk, start, end = self.chunks[number], sentence.start, sentence.end
        before, after = chunk[max(0, start - _AROUND) : start], chunk[end : end + _AROUND]
        return Source(number + 1, sentence.text, before, after)
