"""A shard in a model's own ids, as arrays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Bools, Ints
from phrasevec.model.manifest import Description
from phrasevec.text.labels import Labels
from training.corpus.parsed import ParsedShard
from training.corpus.trees import served_form


class Numbered(NamedTuple):
    words: Ints  # -1 for a word that is not listed
    tags: Ints
    relations: Ints
    heads: Ints
    starts: Ints  # of each word's sentence
    ends: Ints


class Numbering:
    def __init__(self, words: Sequence[str], description: Description, *, lemmas: bool = False) -> None:
        self._ids = {word: i for i, word in enumerate(words)}
        self._splits_text, self._lemmas = description.splits_text, lemmas
        self.words = len(words)
        self.tags, self.relations = Labels(description.tags), Labels(description.relations)

    def __call__(self, shard: ParsedShard) -> Numbered:
        def column(values: NDArray[np.int32], find: Callable[[str], int]) -> Ints:
            used = np.flatnonzero(np.bincount(values))
            ids = np.zeros(len(shard.strings), np.int64)
            ids[used] = [find(shard.strings[i]) for i in used.tolist()]
            return ids[values]

        offsets = shard.offsets.astype(np.int64)
        return Numbered(
            words=column(shard.lemmas if self._lemmas else shard.forms, self._find),
            tags=column(shard.tags, self.tags.find),
            relations=column(shard.relations, self.relations.find),
            heads=shard.heads.astype(np.int64),
            starts=offsets[shard.sentence_ids],
            ends=offsets[shard.sentence_ids + 1],
        )

    def is_tag(self, names: Sequence[str]) -> Bools:
        """By tag id."""
        return np.array([tag in names for tag in self.tags.names] + [False])

    def _find(self, text: str) -> int:
        return self._ids.get(served_form(text, self._splits_text), -1)
