"""Tokenised phrases, end to end."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, repeat
from typing import NamedTuple, Self, TypeVar

import numpy as np

from phrasevec.arrays import Ints, ranges
from phrasevec.text.phrase import Phrase

SLICE_WORDS = 1536  # about ten milliseconds of work
ARCS_A_WORD = 32  # the parser scores an arc to each word of the longest phrase, so long phrases get smaller slices

T = TypeVar("T")


class Reading(NamedTuple):
    """It records a word, or a few, that the model read as others."""

    written: str
    read: str
    is_unknown: bool = False  # a misspelling is still a word outside the vocabulary
    is_guess: bool = False  # the word was only taken to be like the other
    is_term: bool = False


class Batch:
    """Any number of phrases, none empty, whose words were looked up in one vocabulary. It is never changed."""

    __slots__ = "annotated", "ids", "lengths", "offsets", "readings", "words", "written_lengths"

    def __init__(
        self,
        words: list[str],
        ids: Ints,
        lengths: list[int],
        annotated: Mapping[int, Phrase] = {},
        readings: Mapping[int, Sequence[Reading]] = {},
        written_lengths: list[int] | None = None,
    ) -> None:
        self.words = words
        self.ids = ids
        self.lengths = lengths  # a list: most requests hold one phrase, for which an array costs more than it saves
        self.offsets = list(accumulate(lengths, initial=0))
        self.annotated = annotated  # by position, the phrases that came with tags or arcs
        self.readings = readings  # by position too
        self.written_lengths = written_lengths or lengths  # what limits count: before reading adds or joins words

    @classmethod
    def of(cls, tokens: Sequence[Sequence[str]], id_of: Mapping[str, int]) -> Self:
        words = list(chain.from_iterable(tokens))
        return cls(words, ids_of(words, id_of), list(map(len, tokens)))

    @classmethod
    def concatenate(cls, batches: Sequence[Self]) -> Self:
        if len(batches) == 1:
            return batches[0]
        placed = list(zip(accumulate(map(len, batches), initial=0), batches, strict=False))
        return cls(
            list(chain.from_iterable([batch.words for batch in batches])),
            np.concatenate([batch.ids for batch in batches]),
            list(chain.from_iterable([batch.lengths for batch in batches])),
            {start + i: one for start, batch in placed for i, one in batch.annotated.items()},
            {start + i: some for start, batch in placed for i, some in batch.readings.items()},
            list(chain.from_iterable([batch.written_lengths for batch in batches])),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, part: slice) -> Self:
        start, stop, _ = part.indices(len(self.lengths))
        if stop - start == len(self.lengths):
            return self
        words = slice(self.offsets[start], self.offsets[stop])
        annotated, readings = _within(self.annotated, start, stop), _within(self.readings, start, stop)
        lengths, written_lengths = self.lengths[start:stop], self.written_lengths[start:stop]
        return type(self)(self.words[words], self.ids[words], lengths, annotated, readings, written_lengths)

    def __iter__(self) -> Iterator[Phrase]:
        for i, start in enumerate(self.offsets[:-1]):
            yield self.annotated.get(i) or Phrase(self.words[start : start + self.lengths[i]])

    def replacing(
        self, changed: Mapping[int, list[str]], more: Mapping[int, Sequence[Reading]], id_of: Mapping[str, int]
    ) -> Self:
        """Give some phrases other words and `more` readings. Their positions come in order."""
        words, ids, lengths, end = list[str](), list[Ints](), self.lengths.copy(), 0
        for i, new in changed.items():
            kept, end, lengths[i] = slice(end, self.offsets[i]), self.offsets[i + 1], len(new)
            words += self.words[kept] + new
            ids += self.ids[kept], ids_of(new, id_of)
        words, ids = words + self.words[end:], [*ids, self.ids[end:]]
        readings = {**self.readings, **{i: [*self.readings.get(i, ()), *some] for i, some in more.items()}}
        return type(self)(words, np.concatenate(ids), lengths, {}, readings, self.written_lengths)

    def select(self, phrases: Ints) -> Self:
        """Only their words: not their parses or readings."""
        lengths = np.array(self.lengths, np.int64)[phrases]
        positions = ranges(np.array(self.offsets)[phrases], lengths)
        return type(self)([self.words[i] for i in positions.tolist()], self.ids[positions], lengths.tolist())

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


def ids_of(words: Sequence[str], id_of: Mapping[str, int]) -> Ints:
    """Look up words. An unknown one's id is one past the last."""
    return np.fromiter(map(id_of.get, words, repeat(len(id_of))), np.int64, len(words))


def _within(by_position: Mapping[int, T], start: int, stop: int) -> dict[int, T]:
    return {i - start: by_position[i] for i in by_position.keys() & range(start, stop)} if by_position else {}
