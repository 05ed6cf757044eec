"""Matching against a list in memory, given the pairs that people have confirmed or rejected."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, unit
from phrasevec.matching.lists import ListMatcher, Rows
from phrasevec.matching.matcher import Match, Matcher
from phrasevec.search.index import SCORE_DECIMALS
from phrasevec.text.tokeniser import normalise

_SURE = 0.9
_MOST_LABEL_WEIGHT = 0.5
_LEAST_DEPTH = 10  # of two rankings that are to be averaged


class Review(NamedTuple):
    """For each of `queries`, a row of the list, and whether a person found it right. A later verdict overrules.

    Where the review cannot tell several rows apart, all are given. A yes is for the first, and a no for each.
    """

    queries: Rows
    rows: Sequence[Sequence[int]]
    verdicts: Sequence[bool]


@dataclass
class _Verdicts:
    confirmed: list[int] = field(default_factory=list)
    rejected: set[Hashable] = field(default_factory=set)


class ReviewedMatcher:
    """A `ListMatcher` in which each confirmed query is another label of its row.

    A label is worded as the queries are, so it also attracts queries that mean something else. Unless one is a sure
    match, the confidences with labels are averaged with those without.
    """

    def __init__(
        self,
        listed: Rows,
        matcher: Matcher | None,
        groups: Sequence[Hashable] | None,
        review: Review,
        *,
        exclude_self: bool = False,
    ) -> None:
        size = len(listed.texts)
        self._identities = groups or range(size)  # what a verdict on a row is about: its group, if it has one
        self._verdicts: dict[tuple[str, Hashable], _Verdicts] = defaultdict(_Verdicts)
        confirmed = self._learn(review)
        labels, label_rows = review.queries.take(confirmed), [review.rows[i][0] for i in confirmed]
        self._rows = [*range(size), *label_rows]  # that each text stands for
        self._vectors = unit(np.concatenate([listed.vectors, labels.vectors]))
        labelled = Rows([*listed.texts, *labels.texts], self._vectors, [listed.block(row) for row in self._rows])
        identities = [self._identities[row] for row in self._rows]
        self._labelled = ListMatcher(labelled, matcher, identities if confirmed else groups, exclude_self=exclude_self)
        self._plain = ListMatcher(listed, matcher, groups, exclude_self=exclude_self) if matcher and confirmed else None
        self._label_weight = min(_repeat_share(identities[size:]), _MOST_LABEL_WEIGHT)

    def match(self, queries: Rows, k: int) -> list[list[Match]]:
        """Up to `k` matches for each query, best first."""
        verdicts = [
            self._verdicts.get((normalise(text), queries.block(i)), _Verdicts()) for i, text in enumerate(queries.texts)
        ]
        by_depth: dict[int, list[int]] = defaultdict(list)
        for i, known in enumerate(verdicts):
            by_depth[max(k + len(known.rejected), _LEAST_DEPTH)].append(i)
        ranked: dict[int, list[Match]] = {}
        for depth, positions in by_depth.items():
            ranked |= zip(positions, self._ranked(queries.take(positions), depth), strict=True)
        return [self._settled(ranked[i], query, verdicts[i])[:k] for i, query in enumerate(unit(queries.vectors))]

    def _learn(self, review: Review) -> list[int]:
        """Returns the positions of the confirmed queries."""
        latest = {
            (normalise(text), review.queries.block(i), self._identities[row]): (i, row)
            for i, text in enumerate(review.queries.texts)
            for row in review.rows[i][: 1 if review.verdicts[i] else None]
        }
        for (form, block, identity), (i, row) in latest.items():
            if review.verdicts[i]:
                self._verdicts[form, block].confirmed.append(row)
            else:
                self._verdicts[form, block].rejected.add(identity)
        return [i for i, _ in latest.values() if review.verdicts[i]]

    def _ranked(self, queries: Rows, depth: int) -> list[list[Match]]:
        labelled = self._labelled.match(queries, depth)
        if self._plain is None:
            return labelled
        return list(map(self._averaged, labelled, self._plain.match(queries, depth)))

    def _averaged(self, labelled: list[Match], plain: list[Match]) -> list[Match]:
        if any(self._is_label(match) and match.clears(_SURE) for match in labelled):
            return labelled
        best: dict[Hashable, Match] = {}
        totals: dict[Hashable, float] = defaultdict(float)
        for weight, found in ((1 - self._label_weight, plain), (self._label_weight, labelled)):
            for match in found:
                identity = self._identities[self._rows[match.row]]
                best.setdefault(identity, match)
                totals[identity] += weight * (match.confidence or 0)
        ranked = sorted(best, key=lambda identity: -totals[identity])
        return [best[identity]._replace(confidence=round(totals[identity], SCORE_DECIMALS)) for identity in ranked]

    def _settled(self, found: list[Match], query: Floats, verdicts: _Verdicts) -> list[Match]:
        def as_row(match: Match) -> Match:
            """The score is always the cosine with the row's own text."""
            row = self._rows[match.row]
            return match._replace(row=row, score=round(float(self._vectors[row] @ query), SCORE_DECIMALS))

        found = [as_row(match) if self._is_label(match) else match for match in found]
        settled = verdicts.rejected | {self._identities[row] for row in verdicts.confirmed}
        confirmed = [as_row(Match(row, 0, confidence=1, is_confirmed=True)) for row in verdicts.confirmed]
        return confirmed + [match for match in found if self._identities[match.row] not in settled]

    def _is_label(self, match: Match) -> bool:
        return self._rows[match.row] != match.row


def _repeat_share(answers: Sequence[Hashable]) -> float:
    """The chance that a new query has one of these answers: Good and Turing's estimate, smoothed for a few."""
    return 1 - sum(count == 1 for count in Counter(answers).values()) / (len(answers) + 1)


def floor_for(precision: float, values: Sequence[float], verdicts: Sequence[bool]) -> float | None:
    """The lowest value such that the verdicts at or above it are right in that share."""
    levels, places = np.unique(-np.array(values, float), return_inverse=True)
    enough = np.bincount(places, verdicts).cumsum() >= precision * np.bincount(places).cumsum()
    return float(-levels[enough][-1]) if enough.any() else None
