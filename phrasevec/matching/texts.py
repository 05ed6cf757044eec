"""The words of many texts, as flat arrays. A list is split into words once, however often it is compared."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from phrasevec.arrays import Ints, offsets_of, ranges
from phrasevec.matching.word_table import WordTable
from phrasevec.matching.words import LONGEST_UNINITIALLED, Word, WordList
from phrasevec.text.vocabulary import Vocabulary

_MOST_ROW_WORDS = 96  # of all a row's cells together, since every word is compared with every other


@dataclass(frozen=True)
class Texts:
    """Every text has at least one word. Texts become strings only when asked, so `take` a few of a long list first."""

    table: WordTable
    offsets: Ints
    # One entry a word
    words: Ints  # positions in the table
    marks: np.ndarray  # as a `WordList` has them
    columns: np.ndarray  # the cell of its row that it came from
    # One entry a text
    letters: Ints

    @classmethod
    def of(cls, texts: Iterable[WordList], vocabulary: Vocabulary, proper_nouns: Collection[str]) -> Self:
        numbers: dict[Word, int] = {}
        words, marks, lengths = list[int](), bytearray(), list[int]()
        for text in texts:
            words += [numbers.setdefault(word, len(numbers)) for word in text.words]
            marks.extend(text.marks)
            lengths.append(len(text.words))
        table = WordTable.of(list(numbers), vocabulary, proper_nouns)
        by_word = np.array(words, np.int64), np.frombuffer(marks, np.uint8), np.zeros(len(words), np.int16)
        return cls._measured(table, offsets_of(lengths), *by_word)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """A word that several parts have gets one place in the table."""
        if len(parts) == 1:
            return parts[0]
        starts = offsets_of([len(part.table.words) for part in parts])
        table, places = WordTable.union([part.table for part in parts])
        return cls(
            table,
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([places[part.words + start] for part, start in zip(parts, starts, strict=False)]),
            *(np.concatenate([getattr(part, name) for part in parts]) for name in ("marks", "columns", "letters")),
        )

    def __len__(self) -> int:
        return len(self.letters)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def spellings(self) -> np.ndarray:
        """Each text's words, with nothing between them."""
        return np.array(_joined(self.table.words[self.words], self.offsets), object)

    @cached_property
    def ordered(self) -> np.ndarray:
        """The spellings, with the words in alphabetical order."""
        spelled = self.table.words[self.words].tolist()
        return np.array(["".join(sorted(spelled[start:end])) for start, end in pairwise(self.offsets.tolist())], object)

    @cached_property
    def initials(self) -> np.ndarray:
        """What `all_initials` gives for each text."""
        every = self.table.words.astype("U1").astype(object)
        of_long = np.where(self.table.lengths > LONGEST_UNINITIALLED, every, "")
        both = (_joined(letters[self.words], self.offsets) for letters in (every, of_long))
        return np.array(list(map("/".join, zip(*both, strict=True))), object)

    def lengths_of(self, texts: Ints) -> Ints:
        return self.offsets[texts + 1] - self.offsets[texts]

    def words_of(self, text: int) -> list[str]:
        spellings: list[str] = self.table.words[self.words[self.offsets[text] : self.offsets[text + 1]]].tolist()
        return spellings

    def spellings_of(self, texts: Ints) -> list[str]:
        lengths = self.lengths_of(texts)
        return _joined(self.table.words[self.words[ranges(self.offsets[texts], lengths)]], offsets_of(lengths))

    def take(self, texts: Ints) -> Self:
        """Select some texts, with a table of only their words."""
        lengths = self.lengths_of(texts)
        places = ranges(self.offsets[texts], lengths)
        used, words = np.unique(self.words[places], return_inverse=True)
        by_word = words, self.marks[places], self.columns[places]
        return type(self)(self.table.take(used), offsets_of(lengths), *by_word, self.letters[texts])

    def joined(self, cells: Ints) -> Self:
        """Make one text of each row of `cells`, which holds positions here, or -1 for a blank.

        A row has at least one filled cell. In a row of too many words, the longest cells lose their ends.
        """
        if cells.shape[1] == 1:
            return self.take(cells[:, 0])
        lengths = np.where(cells < 0, 0, self.lengths_of(cells))
        while len(long := np.flatnonzero(lengths.sum(axis=1) > _MOST_ROW_WORDS)):
            lengths[long, cells.shape[1] - 1 - lengths[long, ::-1].argmax(axis=1)] -= 1
        places = ranges(self.offsets[cells].ravel(), lengths.ravel())
        columns = np.tile(np.arange(cells.shape[1], dtype=np.int16), len(cells)).repeat(lengths.ravel())
        by_word = self.words[places], self.marks[places], columns
        return self._measured(self.table, offsets_of(lengths.sum(axis=1)), *by_word)

    @classmethod
    def _measured(cls, table: WordTable, offsets: Ints, words: Ints, marks: np.ndarray, columns: np.ndarray) -> Self:
        return cls(table, offsets, words, marks, columns, np.diff(offsets_of(table.lengths[words])[offsets]))


def _joined(pieces: np.ndarray, offsets: Ints) -> list[str]:
    """Join each run of some strings, with no Python for each run. No word has a line break."""
    return "".join(np.insert(pieces, offsets[1:], "\n").tolist()).split("\n")[:-1]
