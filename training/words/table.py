"""Word vectors, wherever they came from."""

from typing import NamedTuple

from phrasevec.arrays import Floats, norms


class WordTable(NamedTuple):
    words: list[str]  # commonest first
    rows: Floats
    outputs: Floats | None = None  # skip-gram's vector for each word as a context

    def rescaled(self) -> "WordTable":
        """Rows get a mean length of 1, which rates and tanh rely on. Cosines and skip-gram's scores stay the same."""
        length = norms(self.rows).mean()
        return WordTable(self.words, self.rows / length, None if self.outputs is None else self.outputs * length)
