"""A list's distinct entries, each indexed once by its spelling, and the rows that are copies of each."""

from collections.abc import Callable
from math import ceil, inf, log2

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.matching.grams import Grams
from phrasevec.matching.spelling import SpellingIndex
from phrasevec.matching.texts import Texts
from phrasevec.search.sparse import Found

_ROWS_AT_ONCE = 8192


class EntryIndex:
    """Rows with the same form are copies of one entry. The index never changes, and holds no text."""

    def __init__(
        self,
        forms: Ints,
        words: Callable[[Ints], Texts],
        blocks: Ints | None = None,
        *,
        long_from: float = inf,
        progress: bool | None = False,
    ) -> None:
        """`words` splits some rows. A list of over `long_from` entries is a long one, which takes no filter."""
        self.forms = forms
        self._by_form = np.argsort(forms, kind="stable")
        self._sorted_forms = forms[self._by_form]
        self.first_rows = firsts = np.sort(np.unique(forms, return_index=True)[1])  # one for each entry
        parts = (words(firsts[start : start + _ROWS_AT_ONCE]) for start in range(0, len(firsts), _ROWS_AT_ONCE))
        blocks = blocks[firsts] if blocks is not None and blocks.any() else None
        self._doublings = ceil(log2(max(1, len(firsts) / long_from)))
        self._spelling = SpellingIndex(parts, blocks, is_long=self._doublings > 0, progress=progress)
        self.frequencies = self._spelling.frequencies

    def search(self, queries: Grams, blocks: Ints, k: int, allowed: Bools | None = None) -> Found:
        """Find for each query an allowed row of each of the `k` entries that are spelled most like it.

        A long list gives another `k` for each doubling of its length, as more of its entries are nearly as like.
        """
        rows, usable = self.first_rows, None
        if allowed is not None:
            rows, chosen = np.full(len(self.first_rows), -1), np.flatnonzero(allowed)
            rows[self.first_rows.searchsorted(self.first_rows_of(self.forms[chosen]))] = chosen
            usable = rows >= 0
        found = self._spelling.search(queries, blocks, k * (1 + self._doublings), usable)
        return found._replace(rows=rows[found.rows])

    def squares(self) -> Floats:
        """Give the squared length of each row's TF-IDF vector."""
        return self._spelling.squares[self.first_rows.searchsorted(self.first_rows_of(self.forms))]

    def first_rows_of(self, forms: Ints) -> Ints:
        return self._by_form[self._sorted_forms.searchsorted(forms)]

    def counts_of(self, forms: Ints) -> Ints:
        """Count the rows that have each form."""
        return self._sorted_forms.searchsorted(forms, "right") - self._sorted_forms.searchsorted(forms)

    def rows_of(self, form: int) -> Ints:
        return self._by_form[self._sorted_forms.searchsorted(form) : self._sorted_forms.searchsorted(form, "right")]
