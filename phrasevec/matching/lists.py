"""Matching against a list in memory, by either method: with groups, blocks, and what people have reviewed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from phrasevec.arrays import Floats, norms, unit
from phrasevec.matching.matcher import Match, Matcher
from phrasevec.matching.reference import Reference
from phrasevec.search.candidates import Candidates
from phrasevec.search.index import SCORE_DECIMALS
from phrasevec.text.tokeniser import normalise

_Search: TypeAlias = Callable[[Sequence[str], Floats, int], list[list[Match]]]


class Rows(NamedTuple):
    texts: Sequence[str]
    vectors: Floats
    blocks: Sequence[Hashable] | None = None  # only rows of the same block are compared

    def block(self, row: int) -> Hashable:
        return None if self.blocks is None else self.blocks[row]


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


class ListMatcher:
    """With no `matcher`, rows are ranked by cosine alone. It takes the list's vectors over."""

    def __init__(
        self,
        listed: Rows,
        matcher: Matcher | None,
        groups: Sequence[Hashable] | None = None,
        review: Review | None = None,
        *,
        exclude_self: bool = False,
    ) -> None:
        self._matcher, self._exclude_self, self._groups = matcher, exclude_self, groups
        self._texts, self._vectors = list(listed.texts), listed.vectors
        self._entries = list(range(len(listed.texts)))  # for each label, the row that it stands for
        self._verdicts = self._learn(review) if review else {}
        self._vectors /= norms(self._vectors)
        self._blocks: dict[Hashable, list[int]] = defaultdict(list)
        for label, row in enumerate(self._entries):
            self._blocks[listed.block(row)].append(label)
        self._searches: dict[Hashable, _Search] = {}

    def match(self, queries: Rows, k: int) -> list[list[Match]]:
        """Up to `k` matches for each query, best first."""
        verdicts = [self._verdicts.get((normalise(text), queries.block(i))) for i, text in enumerate(queries.texts)]
        alike: dict[tuple[Hashable, int], list[int]] = defaultdict(list)
        firsts: dict[tuple[str, Hashable], int] = {}  # a query that repeats is matched once
        for i, (text, known) in enumerate(zip(queries.texts, verdicts, strict=True)):
            if firsts.setdefault((text, queries.block(i)), i) == i:
                alike[queries.block(i), k + (len(known.rejected) if known else 0)].append(i)
        matches: list[list[Match]] = [[] for _ in queries.texts]
        for (block, depth), positions in alike.items():
            texts, vectors = [queries.texts[i] for i in positions], unit(queries.vectors[positions])
            found = self._search(block)(texts, vectors, depth) if block in self._blocks else [[] for _ in texts]
            for i, vector, some in zip(positions, vectors, found, strict=True):
                matches[i] = self._reviewed(some, vector, verdicts[i])[:k]
        return [matches[firsts[text, queries.block(i)]] for i, text in enumerate(queries.texts)]

    def _learn(self, review: Review) -> Mapping[tuple[str, Hashable], _Verdicts]:
        """A confirmed query becomes another label of its row."""
        latest = {
            (normalise(text), review.queries.block(i), self._identity(row)): (i, row)
            for i, text in enumerate(review.queries.texts)
            for row in review.rows[i][: 1 if review.verdicts[i] else None]
        }
        verdicts: dict[tuple[str, Hashable], _Verdicts] = defaultdict(_Verdicts)
        for (form, block, identity), (i, row) in latest.items():
            if review.verdicts[i]:
                verdicts[form, block].confirmed.append(row)
            else:
                verdicts[form, block].rejected.add(identity)
        labels = [i for i, _ in latest.values() if review.verdicts[i]]
        self._texts += [review.queries.texts[i] for i in labels]
        self._entries += [review.rows[i][0] for i in labels]
        self._vectors = np.concatenate([self._vectors, review.queries.vectors[labels]])
        return dict(verdicts)

    def _identity(self, row: int) -> Hashable:
        """What a verdict on a row is about: its group, if it has one."""
        return row if self._groups is None else self._groups[row]

    def _search(self, block: Hashable) -> _Search:
        if block not in self._searches:
            labels = self._blocks[block]
            rows = [self._entries[label] for label in labels]
            groups = list(map(self._identity, rows)) if self._groups or rows != labels else None
            vectors = self._vectors if len(labels) == len(self._vectors) else self._vectors[labels]
            search = self._method(Candidates([self._texts[label] for label in labels], vectors, groups))
            self._searches[block] = lambda *arguments: [
                [match._replace(row=labels[match.row]) for match in found] for found in search(*arguments)
            ]
        return self._searches[block]

    def _method(self, candidates: Candidates) -> _Search:
        if matcher := self._matcher:
            return partial(matcher.match, Reference(candidates), exclude_self=self._exclude_self)
        return lambda *arguments: [
            [Match(*pair) for pair in hits.pairs()]
            for hits in candidates.nearest(*arguments, exclude_self=self._exclude_self)
        ]

    def _reviewed(self, found: list[Match], query: Floats, verdicts: _Verdicts | None) -> list[Match]:
        def as_row(match: Match) -> Match:
            """The score is always the cosine with the row's own text."""
            row = self._entries[match.row]
            return match._replace(row=row, score=round(float(self._vectors[row] @ query), SCORE_DECIMALS))

        found = [match if self._entries[match.row] == match.row else as_row(match) for match in found]
        if verdicts is None:
            return found
        settled = verdicts.rejected | set(map(self._identity, verdicts.confirmed))
        confirmed = [as_row(Match(row, 0, confidence=1, is_confirmed=True)) for row in verdicts.confirmed]
        return confirmed + [match for match in found if self._identity(match.row) not in settled]


def floor_for(precision: float, values: Sequence[float], verdicts: Sequence[bool]) -> float | None:
    """The lowest value such that the verdicts at or above it are right in that share."""
    levels, places = np.unique(-np.array(values, float), return_inverse=True)
    enough = np.bincount(places, verdicts).cumsum() >= precision * np.bincount(places).cumsum()
    return float(-levels[enough][-1]) if enough.any() else None
