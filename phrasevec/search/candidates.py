"""Searching a caller's own list."""

from collections.abc import Hashable, Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints, unit
from phrasevec.search.index import Hits, Index, query_slices
from phrasevec.search.top_k import Exclusion, top_groups
from phrasevec.text.tokeniser import normalise


class Candidates:
    """A list in memory. It never changes, so any number of threads may search it."""

    def __init__(self, texts: Sequence[str], vectors: Floats, groups: Sequence[Hashable] | None = None) -> None:
        """With `groups`, a search returns only the best row of each."""
        self.texts = texts
        self._index = Index.of(unit(vectors))
        self._forms = np.array([hash(normalise(text)) for text in texts], np.int64)
        self._groups = None if groups is None else numbered(groups)

    def nearest(self, texts: Sequence[str], vectors: Floats, k: int, *, exclude_self: bool = False) -> list[Hits]:
        """Up to `k` rows for each query. Ties go to the query's own raw text, then to the lower row."""
        found = []
        for part in query_slices(len(texts), len(self.texts)):
            exclusion = (
                Exclusion(self._forms, [hash(normalise(text)) for text in texts[part]]) if exclude_self else None
            )
            found += top_groups(self._index, vectors[part], k, self._groups, exclusion=exclusion)
        return [self._break_ties(hits, text, k) for hits, text in zip(found, texts, strict=True)]

    def _break_ties(self, hits: Hits, text: str, k: int) -> Hits:
        differs = [self.texts[row] != text for row in hits.rows.tolist()]
        hits = hits.take(np.lexsort((hits.rows, differs, -hits.scores)))
        if self._groups is not None:
            hits = hits.take(np.sort(np.unique(self._groups[hits.rows], return_index=True)[1]))
        return hits.take(slice(k))


def numbered(labels: Sequence[Hashable]) -> Ints:
    """Equal labels get the same number, from 0 in the order that they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
