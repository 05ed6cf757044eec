"""The words of a batch as arrays, with their vectors made only when they are needed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.runtime.kernels import sum_rows
from phrasevec.text.forest import Layout


@dataclass(frozen=True)
class Words:
    table: QuantisedRows
    ids: Ints  # a row of the table or, from its end onwards, of `guesses`
    unknown_forms: list[str]
    guesses: Floats

    @property
    def vocabulary_ids(self) -> Ints:
        """With one id for all unknown words."""
        return np.minimum(self.ids, len(self.table))

    def select(self, positions: Ints) -> Self:
        return replace(self, ids=self.ids[positions])

    def vectors(self) -> Floats:
        vectors = self.table[np.minimum(self.ids, len(self.table) - 1)]
        if self.unknown_forms:
            positions, guesses = self.unknown()
            vectors[positions] = self.guesses[guesses]
        return vectors

    def sums(self, layout: Layout) -> Floats:
        """Each phrase's sum, straight from the int8 rows."""
        known = self.ids < len(self.table)
        sums = sum_rows(self.table, self.ids * known, layout.phrases, len(layout), known)
        if self.unknown_forms:
            positions, guesses = self.unknown()
            for phrase, guess in zip(layout.phrases[positions].tolist(), self.guesses[guesses], strict=True):
                sums[phrase] += guess
        return sums

    def unknown(self) -> tuple[Ints, Ints]:
        """The unknown words' positions, and their places in `unknown_forms` and `guesses`."""
        positions = (self.ids >= len(self.table)).nonzero()[0]
        return positions, self.ids[positions] - len(self.table)
