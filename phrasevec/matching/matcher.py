"""The parts of a model that matching uses, and the splitting of rows into words."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from phrasevec.chunks import chunks
from phrasevec.embedder import Embedder
from phrasevec.matching.frequencies import Frequencies
from phrasevec.matching.grams import Grams
from phrasevec.matching.records import Cells, Entries, Fields, Records, Values
from phrasevec.matching.scorer import Scorer
from phrasevec.matching.texts import Texts
from phrasevec.matching.values import Kind, read_value
from phrasevec.matching.word_pairs import WordMeanings
from phrasevec.matching.words import WordList, split_words, without_numbers
from phrasevec.parallel import parallel_map
from phrasevec.progress import track
from phrasevec.reader import MAX_CHARACTERS

_ROWS_AT_ONCE, _PARTS_AT_ONCE = 8192, 12


class Splitter:
    """It splits rows into words by one model's normaliser. It keeps no state, so threads may share one."""

    def __init__(self, embedder: Embedder, *, keeps_numbers: bool = True) -> None:
        self.embedder, self.meanings, self._keeps_numbers = embedder, WordMeanings(embedder.vocabulary), keeps_numbers

    def words_of(self, text: str) -> WordList:
        words = split_words(text[:MAX_CHARACTERS], self.embedder.normaliser)
        return words if self._keeps_numbers else without_numbers(words)

    def tabulate(self, texts: Iterable[WordList]) -> Texts:
        return Texts.of(texts, self.embedder.vocabulary, self.embedder.proper_nouns)

    def split(self, rows: Sequence[Fields], progress: bool | None = False) -> tuple[Texts, Cells]:
        """Give the words of each row, and its cells as what they are."""
        starts = range(0, len(rows) or 1, _ROWS_AT_ONCE)
        parts = parallel_map(lambda start: self._split(rows[start : start + _ROWS_AT_ONCE]), starts)
        # Each part has a table of its own words, and all those together would be larger than the result.
        return _merged(map(_merged, chunks(track(parts, "Splitting", len(starts), shown=progress), _PARTS_AT_ONCE)))

    def entries(self, records: Records, frequencies: Frequencies) -> tuple[Entries, Grams]:
        """Make rows ready to be compared with a list that has these frequencies, and to be looked for in it."""
        words, cells = self.split(records.fields)
        grams = Grams.of(words.spellings.tolist(), frequencies)
        return Entries(records, words, cells, grams.squares), grams

    def _split(self, rows: Sequence[Fields]) -> tuple[Texts, Cells]:
        """Split each cell by itself, and each distinct cell once."""
        numbers = {"": 0}
        places = np.array([[numbers.setdefault(cell, len(numbers)) for cell in row] for row in rows], np.int64)
        places = places if len(rows) else np.empty((0, 1), np.int64)
        values = [read_value(cell[:MAX_CHARACTERS]) for cell in numbers]
        # A date or a phone number is one word, however it is written.
        texts = (value.form if value.kind >= Kind.DATE else cell for cell, value in zip(numbers, values, strict=True))
        words = self.tabulate(map(self.words_of, texts))
        kinds = np.array([value.kind for value in values], np.int8)
        forms, other_forms = words.spellings.copy(), np.array([value.other_form for value in values], object)
        typed = np.flatnonzero(kinds > Kind.TEXT if self._keeps_numbers else kinds == Kind.EMAIL)
        forms[typed] = [values[i].form for i in typed.tolist()]
        keys = np.fromiter(map(hash, forms), np.int64, len(forms))
        amounts = np.array([value.number if self._keeps_numbers else np.nan for value in values])
        cells = Cells.of(Values._make(column[places] for column in (kinds, keys, amounts, forms, other_forms)))
        filled = np.where(cells.kinds == Kind.BLANK, -1, places)
        filled[(filled < 0).all(axis=1), 0] = 0
        return words.joined(filled), cells


def _merged(parts: Iterable[tuple[Texts, Cells]]) -> tuple[Texts, Cells]:
    words, cells = zip(*parts, strict=True)
    return Texts.concatenate(words), Cells.concatenate(cells)


class Matcher(Splitter):
    """A splitter with the scorer that judges pairs."""

    def __init__(self, embedder: Embedder, scorer: Scorer, *, keeps_numbers: bool = True) -> None:
        super().__init__(embedder, keeps_numbers=keeps_numbers)
        self.scorer = scorer

    def __reduce__(self) -> tuple[Any, ...]:
        return Matcher, (self.embedder, self.scorer)

    @classmethod
    def load(cls, embedder: Embedder, scorer_folder: Path | None = None) -> Self:
        return cls(embedder, Scorer.load(scorer_folder))
