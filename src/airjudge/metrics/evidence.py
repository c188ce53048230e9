"""The sentences of a sample's contexts that bear on a claim."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from airjudge.metrics.sentences import Sentence, sentences
from airjudge.metrics.words import terms
from airjudge.results import Source

_LEAST, _FOR_UNMATCHED, _MOST = 150, 500, 900  # characters of evidence
_CANDIDATES = 24
_LABEL = re.compile(r"\w[^:.,]{0,30}: ")
_REPEAT = 0.3  # what a term is still worth each time that it has been covered
_TOPIC = 0.2  # what a term of the question is worth beside one of the claim
_AROUND = 40  # characters shown on each side of a source


class Contexts:
    """An index of sentences by their terms. Building it is linear in the contexts' length."""

    def __init__(self, chunks: Sequence[str]) -> None:
        self.chunks = tuple(chunks)
        self._sentences: list[tuple[int, Sentence]] = []
        self._said: list[str] = []
        self._sources: dict[int, Source] = {}
        for number, chunk in enumerate(chunks):
            found = list(sentences(chunk))
            self._sentences += [(number, sentence) for sentence in found]
            self._said += _with_labels(chunk, found)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, said in enumerate(self._said):
            for term in set(terms(said)):
                self._places[term].append(place)

    def __len__(self) -> int:
        return len(self._sentences)

    def __contains__(self, term: str) -> bool:
        return term in self._places

    def select(self, claim: Iterable[str], topic: Iterable[str]) -> list[int]:
        """Places of sentences that together cover the claim's terms, the closest first.

        A claim that one sentence states gets little more than that sentence, and a summary gets
        what it draws on. Short evidence is quicker to judge, and no less accurate.
        """
        wanted = dict.fromkeys(claim, 1.0)
        worth = {
            term: share * math.log(1 + len(self) / len(self._places[term]))
            for term, share in (dict.fromkeys(topic, _TOPIC) | wanted).items()
            if term in self._places
        }
        shared: dict[int, list[str]] = defaultdict(list)
        for term in worth:
            for place in self._places[term]:
                shared[place].append(term)

        def loss(place: int) -> float:
            return -sum(map(worth.__getitem__, shared[place]))

        uncovered = wanted.keys() & worth.keys()
        # Words that match nothing may be a paraphrase of anything, so they call for a wider look.
        least = _LEAST + _FOR_UNMATCHED * (1 - len(uncovered) / max(len(wanted), 1))
        ranked = sorted((loss(place), place) for place in shared)[:_CANDIDATES] or [(0, 0)]
        heap = [(bound, rank, place) for rank, (bound, place) in enumerate(ranked)]
        chosen: list[int] = []
        size = 0
        while heap and size < _MOST and (uncovered or size < least):
            bound, rank, best = heapq.heappop(heap)
            if size >= least and uncovered.isdisjoint(shared[best]):
                continue
            if (now := loss(best)) > bound:  # worth only falls, so only the top needs a new sum
                heapq.heappush(heap, (now, rank, best))
                continue
            chosen.append(best)
            size += len(self._said[best])
            uncovered.difference_update(shared[best])
            for term in shared[best]:
                worth[term] *= _REPEAT
        for place in chosen:  # grows as it goes, so that it spreads outwards
            for near in (place - 1, place + 1):
                if size < least and 0 <= near < len(self) and near not in chosen:
                    chosen.append(near)
                    size += len(self._said[near])
        return chosen

    def text(self, places: Iterable[int]) -> str:
        """Those sentences, in the order of the contexts."""
        return " ".join(self._said[place] for place in sorted(places))

    def source(self, place: int) -> Source:
        """One object for each place, since a run keeps every sample's sources in memory."""
        if place not in self._sources:
            number, sentence = self._sentences[place]
            chunk, start, end = self.chunks[number], sentence.start, sentence.end
            before, after = chunk[max(0, start - _AROUND) : start], chunk[end : end + _AROUND]
            self._sources[place] = Source(number + 1, sentence.text, before, after)
        return self._sources[place]


def _with_labels(chunk: str, found: Iterable[Sentence]) -> Iterator[str]:
    """Each sentence, under its line's label: "Client:" or "Basic plan:" says whom it is about."""
    label, end = "", 0
    for sentence in found:
        if not end or "\n" in chunk[end : sentence.start]:
            opening = _LABEL.match(sentence.text)
            label = opening[0] if opening and sentence.role != "row" else ""
            yield sentence.text
        else:
            yield label + sentence.text
        end = sentence.end
