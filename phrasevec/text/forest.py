"""Batches of phrases as flat arrays, one entry a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from phrasevec.arrays import Ints, offsets_of, ranges

PLACES = 6  # a word farther than this from an end of its phrase is just "far"


class Layout:
    """Where each phrase lies in a flat batch."""

    def __init__(self, lengths: Sequence[int] | Ints) -> None:
        self.lengths: Ints = np.asarray(lengths, np.int64)
        self.offsets = offsets_of(self.lengths)
        self.indices = np.arange(self.offsets[-1])
        # The rest hold, for each word, a fact about its phrase.
        self.phrases = np.arange(len(self.lengths)).repeat(self.lengths)
        self.starts = self.offsets[self.phrases]
        self.positions = self.indices - self.starts
        self.remaining = self.lengths[self.phrases] - self.positions - 1

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def before(self) -> Ints:
        """Each word's left neighbour, or itself at the edge."""
        return self.indices - (self.positions > 0)

    @cached_property
    def after(self) -> Ints:
        return self.indices + (self.remaining > 0)

    @cached_property
    def places(self) -> Ints:
        """How far each word is from both ends of its phrase, as one number below PLACES squared."""
        places: Ints = np.minimum(self.positions, PLACES - 1) * PLACES + np.minimum(self.remaining, PLACES - 1)
        return places

    @cached_property
    def candidates(self) -> Ints:
        """For each word, its possible heads: the words of its phrase, padded with the word itself."""
        others, own = self.starts[:, None] + np.arange(self.lengths.max()), self.indices[:, None]
        return np.where(others <= own + self.remaining[:, None], others, own)

    def select(self, phrases: Ints) -> tuple["Layout", Ints]:
        """The layout of some of the phrases, and where their words lie in this one."""
        lengths = self.lengths[phrases]
        return Layout(lengths), ranges(self.offsets[phrases], lengths)

    def runs_by_length(self, words: int) -> list[Ints]:
        """The phrases from shortest to longest, in runs of about so many words."""
        order = self.lengths.argsort(kind="stable")
        total = int(self.offsets[-1])
        cuts = np.linspace(0, total, -(-total // words) + 1)[1:-1]
        return [run for run in np.split(order, self.lengths[order].cumsum().searchsorted(cuts)) if len(run)]

    def previous(self, values: Ints, edge: int) -> Ints:
        return np.where(self.positions > 0, values[self.before], edge)

    def following(self, values: Ints, edge: int) -> Ints:
        return np.where(self.remaining > 0, values[self.after], edge)


def layout_of(lengths: Sequence[int]) -> Layout:
    """For one short phrase, working the layout out would cost as much as parsing it, so those are kept."""
    return _lone(lengths[0]) if len(lengths) == 1 and lengths[0] <= 32 else Layout(lengths)


@lru_cache
def _lone(length: int) -> Layout:
    return Layout([length])


@dataclass(frozen=True)
class Forest:
    """Parsed phrases. An id one past the end of the model's list stands for anything not in it."""

    layout: Layout
    words: Ints
    tags: Ints
    heads: Ints  # indices into the batch; a root is its own head
    relations: Ints

    def __len__(self) -> int:
        return len(self.layout)

    @property
    def roots(self) -> Ints:
        return np.flatnonzero(self.heads == self.layout.indices)

    @property
    def sides(self) -> Ints:
        """0 for a word before its head, 1 for one after it, 2 for a root."""
        indices = self.layout.indices
        sides: Ints = (indices > self.heads) + 2 * (indices == self.heads)
        return sides

    def select(self, phrases: Ints) -> Self:
        layout, words = self.layout.select(phrases)
        heads = self.heads[words] - words + layout.indices
        return type(self)(layout, self.words[words], self.tags[words], heads, self.relations[words])
