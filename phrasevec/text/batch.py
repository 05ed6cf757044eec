"""Tokenised phrases, end to end."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Self

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.text.phrase import Phrase

SLICE_WORDS = 1536  # about ten milliseconds of work
ARCS_A_WORD = 32  # the parser scores an arc to each word of the longest phrase, so long phrases get smaller slices


class Batch:
    """Any number of phrases, none empty, whose words were looked up in one vocabulary. It is never changed."""

    __slots__ = "annotated", "ids", "lengths", "offsets", "words"

    def __init__(self, words: list[str], ids: Ints, lengths: list[int], annotated: Mapping[int, Phrase]) -> None:
        self.words = words
        self.ids = ids
        self.lengths = lengths  # a list: most requests hold one phrase, for which an array costs more than it saves
        self.offsets = list(accumulate(lengths, initial=0))
        self.annotated = annotated  # by position, the phrases that came with tags or arcs

    @classmethod
    def concatenate(cls, batches: Sequence[Self]) -> Self:
        if len(batches) == 1:
            return batches[0]
        starts = accumulate(map(len, batches), initial=0)
        return cls(
            list(chain.from_iterable([batch.words for batch in batches])),
            np.concatenate([batch.ids for batch in batches]),
            list(chain.from_iterable([batch.lengths for batch in batches])),
            {start + i: one for start, some in zip(starts, batches, strict=False) for i, one in some.annotated.items()},
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, part: slice) -> Self:
        start, stop, _ = part.indices(len(self.lengths))
        if stop - start == len(self.lengths):
            return self
        words = slice(self.offsets[start], self.offsets[stop])
        annotated = {i - start: self.annotated[i] for i in self.annotated.keys() & range(start, stop)}
        return type(self)(self.words[words], self.ids[words], self.lengths[start:stop], annotated)

    def __iter__(self) -> Iterator[Phrase]:
        for i, start in enumerate(self.offsets[:-1]):
            yield self.annotated.get(i) or Phrase(self.words[start : start + self.lengths[i]])

    def slices(self, most_words: int = SLICE_WORDS) -> Iterator[slice]:
        """Runs of phrases, bounded in words and in the arcs that the parser scores for them."""
        start = 0
        while start < len(self.lengths):
            stop = self._end(start, most_words)
            stop = min(stop, self._end(start, ARCS_A_WORD * most_words // max(self.lengths[start:stop])))
            yield slice(start, stop)
            start = stop

    def _end(self, start: int, most_words: int) -> int:
        return max(start + 1, bisect_right(self.offsets, self.offsets[start] + most_words) - 1)
