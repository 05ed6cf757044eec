"""What the benchmarks ask of a system: a score for two texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from phrasevec.arrays import Floats, Ints, unit

Encode: TypeAlias = Callable[[list[str]], Floats]

_QUERIES_AT_ONCE = 512


class Similarity(Protocol):
    def pairs(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A score for each pair."""

    def blocks(self, queries: Sequence[str], candidates: Sequence[str]) -> Iterator[tuple[Ints, Floats]]:
        """Some rows of the queries at a time, and their scores for every candidate."""


@dataclass(frozen=True)
class VectorSimilarity:
    """The cosine of two texts' vectors, or their dot product. A zero vector scores 0 with everything."""

    encode: Encode
    cosine: bool = True

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        vectors = self._vectors([text for pair in pairs for text in pair])
        scores: Floats = np.einsum("nd,nd->n", vectors[::2], vectors[1::2])
        return scores

    def blocks(self, queries: Sequence[str], candidates: Sequence[str]) -> Iterator[tuple[Ints, Floats]]:
        asked, offered = self._vectors(queries), self._vectors(candidates)
        for rows in query_blocks(len(queries)):
            yield rows, asked[rows] @ offered.T

    def _vectors(self, texts: Sequence[str]) -> Floats:
        """A text that repeats is encoded once."""
        rows: dict[str, int] = {}
        places = [rows.setdefault(text, len(rows)) for text in texts]
        vectors = np.asarray(self.encode(list(rows)), np.float32)
        return (unit(vectors) if self.cosine else vectors)[places]


def query_blocks(count: int) -> list[Ints]:
    return np.split(np.arange(count), range(_QUERIES_AT_ONCE, count, _QUERIES_AT_ONCE))
