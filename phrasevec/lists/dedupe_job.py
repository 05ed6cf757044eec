"""Finding the duplicates among a caller's rows, with any earlier reviews."""

from collections.abc import Sequence
from typing import NamedTuple

from phrasevec.lists.listed import Listed
from phrasevec.lists.verdicts import PairVerdict, Unapplied
from phrasevec.matching.duplicates.search import DedupeOptions, Duplicates, DuplicateSearch
from phrasevec.text.tokeniser import is_blank, normalise


class Deduped(NamedTuple):
    duplicates: Duplicates  # by position in the list
    verdicts: list[PairVerdict]
    unapplied: list[Unapplied]


def find_duplicates(listed: Listed, options: DedupeOptions, read: Sequence[PairVerdict | Unapplied] = ()) -> Deduped:
    """A later verdict on a pair overrules an earlier one."""
    every = [one for one in read if isinstance(one, PairVerdict)]
    standing = {one.pair: one for one in every}
    search = DuplicateSearch(listed.matcher, listed.reference, options)
    for _ in search.steps():
        pass
    pairs: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for one in standing.values():
        left, right = listed.positions.searchsorted(one.pair).tolist()
        pairs[one.is_right].append((left, right))
    grouped = search.groups(listed.names_of(listed.selection.columns), pairs[True], pairs[False])
    duplicates = grouped.among(listed.positions, len(listed.cells))
    firsts, unapplied = duplicates.firsts, [one for one in read if isinstance(one, Unapplied)]
    for one in every:
        if standing[one.pair].is_right != one.is_right:
            unapplied.append(Unapplied(one.row, "overruled by a later verdict"))
        elif (firsts[one.pair[0]] == firsts[one.pair[1]]) != one.is_right:
            unapplied.append(Unapplied(one.row, "it contradicts other verdicts"))
    return Deduped(duplicates, list(standing.values()), unapplied)


def merged(rows: Sequence[Sequence[str]]) -> list[str]:
    """Give a group's first row, with each empty cell filled from the first of the others that has one."""
    return [next((cell for cell in column if not is_blank(cell)), column[0]) for column in zip(*rows, strict=True)]


def dropped_cells(kept: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Count the filled cells of a group whose value is not in the row that is kept."""
    pairs = ((own, cell) for row in rows for own, cell in zip(kept, row, strict=True) if own != cell)
    return sum(not is_blank(cell) and normalise(cell) != normalise(own) for own, cell in pairs)
