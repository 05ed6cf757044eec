"""Searching a caller's own list."""

from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, norms
from phrasevec.search.copies import first_copies, repeated_rows
from phrasevec.search.index import Hits, Index, query_slices
from phrasevec.search.top_k import Exclusion, top_groups
from phrasevec.text.tokeniser import normalise


class Candidates:
    """A list in memory. It never changes, so any number of threads may search it."""

    def __init__(self, texts: Sequence[str], vectors: Floats, groups: Sequence[Hashable] | None = None) -> None:
        """It takes `vectors` over, and scales them. With `groups`, a search returns only the best row of each."""
        vectors /= norms(vectors)
        self.texts = texts
        self.index = Index.of(vectors)
        self.forms = forms_of(texts)
        self.groups = None if groups is None else numbered(groups)
        # One text can come with two parses, so a copy must have the same vector too.
        labels = np.fromiter(map(hash, zip(texts, vectors[:, :4].round(3).sum(axis=1).tolist(), strict=True)), np.int64)
        repeated, row_groups = repeated_rows(labels), self.groups

        @cache
        def needed(k: int) -> Bools | None:
            kept = np.ones(len(labels), bool)
            kept[repeated] = first_copies(labels[repeated], k, None if row_groups is None else row_groups[repeated])
            return None if kept.all() else kept

        self._needed = needed

    def nearest(self, texts: Sequence[str], vectors: Floats, k: int, *, exclude_self: bool = False) -> list[Hits]:
        """Up to `k` rows for each query. Ties go to the query's own raw text, then to the lower row."""
        found = []
        for part in query_slices(len(texts), len(self.texts)):
            exclusion = Exclusion(self.forms, forms_of(texts[part]).tolist()) if exclude_self else None
            found += top_groups(self.index, vectors[part], k, self.groups, self._needed(k), exclusion)
        return [self._break_ties(hits, text, k) for hits, text in zip(found, texts, strict=True)]

    def _break_ties(self, hits: Hits, text: str, k: int) -> Hits:
        differs = [self.texts[row] != text for row in hits.rows.tolist()]
        hits = hits.take(np.lexsort((hits.rows, differs, -hits.scores)))
        if self.groups is not None:
            hits = hits.take(np.sort(np.unique(self.groups[hits.rows], return_index=True)[1]))
        return hits.take(slice(k))


def forms_of(texts: Sequence[str]) -> Ints:
    """Within one process, the same number for texts that are the same once normalised."""
    return np.fromiter(map(hash, map(normalise, texts)), np.int64, len(texts))


def numbered(labels: Sequence[Hashable]) -> Ints:
    """Equal labels get the same number, from 0 in the order that they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
