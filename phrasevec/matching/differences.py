"""Details that make two rows different things, however alike they are otherwise."""

import re

import numpy as np

from phrasevec.arrays import Bools, Floats
from phrasevec.matching.alignment import Alignment, Side, all_initials
from phrasevec.matching.features import substituted
from phrasevec.matching.word_pairs import WordTable
from phrasevec.matching.words import NUMERALS, WordList, is_number
from phrasevec.text.tokeniser import normalise

_ALTERNATIVE = 0.55  # the least likeness in meaning
_LONGEST_CODE_PART = 2
_SHORTEST_INITIALISM = 3
_SMALL_NUMBERS = frozenset(NUMERALS.values())
_PLACEHOLDER = re.compile(r"[-?. ]*|n/a|#n/a|null|nan|<na>")


def is_placeholder(text: str) -> bool:
    """Nothing, or what spreadsheets and databases write in its place."""
    return bool(_PLACEHOLDER.fullmatch(normalise(text)))


def large_numbers(text: WordList) -> tuple[str, ...]:
    """Rows that differ in these need not be compared. A small number may be a word in the other row, as in Phase I."""
    return tuple(sorted({word for word in text.words if is_number(word)} - _SMALL_NUMBERS))


def without_own_initials(text: WordList) -> WordList:
    """The WHO of "World Health Organization (WHO)" says nothing more, and so stands in no other word's place."""
    kept = [
        i
        for i, word in enumerate(text.words)
        if len(word) < _SHORTEST_INITIALISM or is_number(word) or word not in all_initials(text.words[:i])
    ]
    return WordList._make([values[i] for i in kept] for values in text)


def differ(alignment: Alignment, *, any_numbers: bool) -> Bools:
    """For each pair: a word stands in the place of another ("size M", "size L"), or the numbers are not the same."""
    found = np.zeros(len(alignment.left.layout), bool)
    for one, other in ((alignment.left, alignment.right), (alignment.right, alignment.left)):
        numeric, contrasts = alignment.table.is_number[one.words], _contrasts(one, other, alignment.table)
        if any_numbers:
            found |= one.max(contrasts & ~alignment.table.is_numeral[one.words]) > 0
        else:
            found |= one.max(contrasts | numeric & ~one.same) > 0
            found |= _numbers_swapped(one, other, alignment.table)
    return found


def _contrasts(one: Side, other: Side, table: WordTable) -> Bools:
    """The words that stand in another's place, but for mere rewording.

    Rows from two sources differ in several places. There a word counts only if it is part of a code, as the W of W300,
    or an alternative to a word of the other row, as black is to white.
    """
    layout, numeric = one.layout, table.is_number[one.words]
    is_reworded = (np.maximum(_unpaired_runs(one), _unpaired_runs(other)) > 1)[layout.phrases]
    is_code = (numeric[layout.before] | numeric[layout.after]) & (table.lengths[one.words] <= _LONGEST_CODE_PART)
    found: Bools = substituted(one, other) & (~is_reworded | is_code | (one.meaning > _ALTERNATIVE))
    return found


def _unpaired_runs(side: Side) -> Floats:
    starts_run = (side.layout.positions == 0) | side.paired[side.layout.before]
    return side.sum(~side.paired & starts_run)


def _numbers_swapped(one: Side, other: Side, table: WordTable) -> Bools:
    """The numbers come in another order, and one has lost both its neighbours: 4 x 40 is not 40 x 4.

    "Flat 2, 1 Main St" is still "1 Main St, flat 2", where each number has kept a word.
    """
    layout, numeric = one.layout, table.is_number[one.words]
    places = np.flatnonzero(numeric)
    backwards = np.zeros(len(numeric), bool)
    backwards[places[1:]] = (np.diff(one.partners[places]) < 0) & (np.diff(layout.phrases[places]) == 0)
    partners = other.layout.offsets[layout.phrases] + one.partners
    keeps_neighbour = np.zeros(len(numeric), bool)
    for own, theirs in ((layout.previous, other.layout.previous), (layout.following, other.layout.following)):
        keeps_neighbour |= own(one.words, -1) == theirs(other.words, -2)[partners]
    swapped: Bools = (one.max(backwards) > 0) & (one.max(numeric & ~keeps_neighbour) > 0)
    return swapped
