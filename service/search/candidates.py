"""Searching a caller's own list."""

from collections import defaultdict
from collections.abc import Sequence

from service.arrays import Floats, unit
from service.search.index import Hits, Index
from service.search.ranking import Wishes, rank
from service.text.tokeniser import normalise


class Candidates:
    def __init__(self, texts: Sequence[str], vectors: Floats) -> None:
        self.texts = texts
        self._index = Index.of(unit(vectors))
        self._by_form: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            self._by_form[normalise(text)].append(row)

    def nearest(
        self,
        texts: Sequence[str],
        vectors: Floats,
        k: int,
        min_score: float | None = None,
        *,
        exclude_self: bool = False,
    ) -> list[Hits]:
        same = [self._by_form.get(normalise(text), []) for text in texts]
        wishes = [
            Wishes(left_out=rows)
            if exclude_self
            else Wishes(identical=[row for row in rows if self.texts[row] == text])
            for text, rows in zip(texts, same, strict=True)
        ]
        found = self._index.search(vectors, k + max(map(len, same)))
        return [rank(hits, k, min_score, wish) for hits, wish in zip(found, wishes, strict=True)]
