"""Groups of near-duplicates, by cosine alone."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.progress import track
from phrasevec.search.candidates import forms_of, numbered
from phrasevec.search.index import SAME_SCORE, SCORE_DECIMALS
from phrasevec.text.tokeniser import normalise

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_ROWS_AT_ONCE = 256
_FEW_ROWS = 16_000  # up to here, a row is compared with every first row before it
_CELL_ROWS = 200
_MOST_CELLS = 4096
_PROBES = 12


class Groups(NamedTuple):
    leaders: Ints  # for each row, the first row of its group
    scores: Floats  # its cosine with that row
    confidences: Floats | None = None


def find_near_duplicates(
    texts: Sequence[str],
    unit_vectors: Floats,
    min_score: float,
    blocks: Sequence[Hashable] | None = None,
    *,
    any_numbers: bool = False,
) -> Groups:
    """`find_groups`, with the rows of each block and each set of numbers apart: size 9 is very near to size 10."""
    numbers = [
        () if any_numbers else tuple(sorted(_NUMBER.findall(_THOUSANDS.sub("", normalise(text))))) for text in texts
    ]
    kinds = numbered(list(zip(numbers, blocks or [None] * len(texts), strict=True)))
    entries = numbered(list(zip(forms_of(texts).tolist(), kinds.tolist(), strict=True)))
    firsts = np.unique(entries, return_index=True)[1]  # copies of a text go wherever the first of them goes
    leaders, scores, _ = find_groups(unit_vectors[firsts], kinds[firsts], min_score)
    return Groups(firsts[leaders][entries], scores[entries])


def find_groups(unit_vectors: Floats, kinds: Ints, min_score: float) -> Groups:
    """Each row joins the nearest earlier first row of its kind that clears the floor, or else starts a group.

    Groups are not chained: a row near a member, but not near its first row, stays out.
    """
    leaders, scores = np.arange(len(kinds)), np.ones(len(kinds), np.float32)
    order = np.argsort(kinds, kind="stable")
    shared = [rows for rows in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(rows) > 1]
    for rows in track(shared, "Grouping"):
        for row, leader, score in _joins(unit_vectors[rows], min_score - SAME_SCORE):
            leaders[rows[row]], scores[rows[row]] = rows[leader], score
    return Groups(leaders, scores.clip(-1, 1).round(SCORE_DECIMALS))


def _joins(vectors: Floats, floor: float) -> Iterator[tuple[int, int, float]]:
    """A long list is cut into cells of like rows, and a row is compared with the first rows of its nearest cells."""
    probes = _nearest_cells(vectors) if len(vectors) > _FEW_ROWS else np.zeros((len(vectors), 1), np.int64)
    step = _ROWS_AT_ONCE if len(vectors) <= _FEW_ROWS else 8 * _ROWS_AT_ONCE
    cells: dict[int, list[int]] = {}
    for start in range(0, len(vectors), step):
        some, their_probes = vectors[start : start + step], probes[start : start + step]
        best, nearest = np.full(len(some), -np.inf, np.float32), np.zeros(len(some), np.int64)
        for cell in cells.keys() & np.unique(their_probes).tolist():
            asking, members = np.flatnonzero((their_probes == cell).any(axis=1)), np.array(cells[cell])
            cosines = some[asking] @ vectors[members].T
            better = (top := cosines.max(axis=1)) > best[asking]
            best[asking[better]], nearest[asking[better]] = top[better], members[cosines.argmax(axis=1)[better]]
        among = some @ some.T
        for row in range(len(some)):
            if best[row] >= floor:
                yield start + row, int(nearest[row]), float(best[row])
            else:
                cells.setdefault(int(their_probes[row, 0]), []).append(start + row)
                better = among[row] > best
                best[better], nearest[better] = among[row, better], start + row


def _nearest_cells(vectors: Floats) -> Ints:
    """For each row, nearest first. A cell is the rows nearest to one of a random few."""
    count = min(len(vectors) // _CELL_ROWS, _MOST_CELLS)
    centres = vectors[np.random.default_rng(0).choice(len(vectors), count, replace=False)]
    parts = []
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        distances = -vectors[start : start + _ROWS_AT_ONCE] @ centres.T
        near = np.argpartition(distances, _PROBES, axis=1)[:, :_PROBES]
        parts.append(np.take_along_axis(near, np.take_along_axis(distances, near, axis=1).argsort(axis=1), axis=1))
    return np.concatenate(parts)
