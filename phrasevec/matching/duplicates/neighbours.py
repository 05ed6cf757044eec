"""The pairs of one list's entries that are worth comparing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, run_starts
from phrasevec.matching.candidates import spelling_cosines
from phrasevec.matching.grams import Grams
from phrasevec.matching.records import Pairs
from phrasevec.matching.reference import ListReference
from phrasevec.search.sparse import Found

NEIGHBOURS = 10  # of each entry

_LEAST_COSINE = 0.12  # by spelling
_ALWAYS_KEPT = 2
_LEAST_SHARE_OF_BEST = 0.35


class Links(NamedTuple):
    """Pairs of rows, each with a measure of how alike the two are. No pair is there twice."""

    left: Ints
    right: Ints
    strengths: Floats

    @classmethod
    def of(cls, parts: Sequence[Found]) -> "Links":
        """Merge what each row found. The pairs are in order of their later row, which is on the right."""
        parts = parts or [Found.of([])]
        pairs = np.concatenate([np.maximum(*one[:2]) << 32 | np.minimum(*one[:2]) for one in parts])
        order = pairs.argsort(kind="stable")
        firsts = order[run_starts(pairs[order])]
        pairs = pairs[firsts]
        return cls(pairs & 2**32 - 1, pairs >> 32, np.concatenate([one.scores for one in parts])[firsts])

    def places_of(self, some: "Links") -> Ints:
        """Find some of the pairs among all that `of` has merged."""
        return (self.right << 32 | self.left).searchsorted(some.right << 32 | some.left)

    def take(self, chosen: Ints | Bools | slice) -> "Links":
        return Links(self.left[chosen], self.right[chosen], self.strengths[chosen])


def spelled_alike(reference: ListReference, rows: Ints) -> Found:
    """Find the other entries that are spelled most like these rows, with their TF-IDF cosines."""
    entries = reference.entries
    grams = Grams.of(entries.words.spellings_of(rows), reference.frequencies)
    found = reference.by_spelling(grams, entries.records.blocks[rows], NEIGHBOURS + 1).best(NEIGHBOURS + 1)
    found = found.take((rows[found.queries] != found.rows) & entries.cells.kinds[found.rows].any(axis=1))
    cosines = spelling_cosines(grams, found.queries, entries, found.rows)
    found = Found(rows[found.queries], found.rows, cosines).best(NEIGHBOURS)
    firsts = found.queries.searchsorted(found.queries)
    is_near = (np.arange(len(firsts)) - firsts < _ALWAYS_KEPT) | (
        found.scores >= _LEAST_SHARE_OF_BEST * found.scores[firsts]
    )
    return found.take(is_near & (found.scores >= _LEAST_COSINE))


def meant_alike(reference: ListReference, rows: Ints) -> Found:
    """Find the other entries whose vectors are nearest to these rows', with their cosines."""
    found = reference.by_meaning(reference.records.take(rows), NEIGHBOURS + 1)
    found = found._replace(queries=rows[found.queries])
    return found.take(found.queries != found.rows)


def oriented(reference: ListReference, links: Links) -> Pairs:
    """Put the shorter row of each pair on the left, so that the order of the list does not change a comparison."""
    words, (left, right, _) = reference.entries.words, links
    is_turned, is_tied = words.letters[right] < words.letters[left], words.letters[right] == words.letters[left]
    is_turned[is_tied] = list(map(str.__lt__, words.spellings_of(right[is_tied]), words.spellings_of(left[is_tied])))
    return Pairs(reference.entries, reference.entries, *np.where(is_turned, [right, left], [left, right]))
