"""What a list itself says about a pair, once every pair has had a first judgement.

Each figure leaves out the pair that it describes, or a lone pair would be its own confirmation.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phrasevec.arrays import Floats, Ints, sigmoid
from phrasevec.matching.columns import Agreement, ColumnFacts
from phrasevec.matching.comparison import Comparison
from phrasevec.matching.duplicates.coincidence import PRIOR_PAIRS, USUAL_AGREEMENT, Column, against_chance
from phrasevec.matching.duplicates.neighbours import Links
from phrasevec.matching.features import Features

PLAUSIBLE_LOGIT = -5  # a pair below this gets no second judgement

_KINDS = 12
_LOOK_ALIKE_LOGIT = -3
_SAMPLED_ROWS = 20_000


class FirstRound(NamedTuple):
    """Each array has an entry for each pair that was compared."""

    logits: Floats
    agreements: np.ndarray  # a column for each column
    kinds: np.ndarray  # of difference between the whole texts
    log_holders: np.ndarray  # for each column

    @classmethod
    def of(cls, comparison: Comparison, logits: Floats, facts: ColumnFacts) -> "FirstRound":
        features = {name: values > 0 for name, values in comparison.features.items()}
        extras = features["query_extra_words"].astype(np.int8) + features["candidate_extra_words"]
        numbers = features["query_unpaired_numbers"] & features["candidate_unpaired_numbers"]
        kinds = extras + 3 * numbers + 6 * features["query_same_digits"]
        agreements = comparison.columns["agreement"].astype(np.int8)
        return cls(logits, agreements, kinds.astype(np.int8), facts.log_holders(comparison.columns).astype(np.float16))


class ListEvidence:
    def __init__(self, links: Links, first: FirstRound, copies: Ints, facts: ColumnFacts) -> None:
        """`copies` has the number of rows of each entry at its first row, and 0 at every other row."""
        self._links, self._first, self._copies, size = links, first, copies, len(copies)
        self._chances = chances = sigmoid(first.logits)
        self._entries = entries = max(1, int(np.count_nonzero(copies)))
        once = csr_array((chances, (links.right.astype(np.int32), links.left.astype(np.int32))), shape=(size, size))
        self._likely = once + once.T
        self._by_chance, self._by_cosine = _Best(links, chances, size), _Best(links, links.strengths, size)
        self._repeats = self._by_chance.first.sum()
        self._by_agreement = [
            np.array([np.bincount(column, weights, len(Agreement)) for column in first.agreements.T])
            for weights in (chances, 1 - chances)
        ]
        self._by_kind = [np.bincount(first.kinds, weights, _KINDS) for weights in (chances, 1 - chances)]
        nearest = self._by_cosine.first[copies > 0][:: 1 + entries // _SAMPLED_ROWS]
        # Where rows that look alike never have a slip or a gap, they are more likely a catalogue's variants.
        is_untidy = np.isin(first.agreements, [Agreement.NEARLY, Agreement.UNKNOWN]).any(axis=1)
        columns = list(map(Column, facts.sizes, facts.equal_pairs, first.agreements.T, first.log_holders.T))
        self._against_chance = against_chance(columns, chances, entries)
        # A pair that is too alike to be strangers, and yet does not look like a duplicate, is a look-alike.
        is_related = self._against_chance.cautious_logits > 0
        related = np.count_nonzero(is_related) + PRIOR_PAIRS
        self._of_list = {
            "related_duplicates": (chances[is_related].sum() + PRIOR_PAIRS / 2) / related,
            "look_alike_share": np.log((np.count_nonzero(first.logits[is_related] < _LOOK_ALIKE_LOGIT) + 1) / related)
            / 4,
            "untidy_share": (chances @ is_untidy + PRIOR_PAIRS / 2) / (chances.sum() + PRIOR_PAIRS),
            "copied_share": np.count_nonzero(copies > 1) / (entries + PRIOR_PAIRS),
            **{f"nearest_cosine_{level}": np.percentile(nearest, level) for level in (25, 50, 75, 95)},
        }

    def added_to(self, comparison: Comparison, pairs: Ints) -> Comparison:
        """Add the list's evidence to the comparison of some of the pairs."""
        columns = self._of_columns(pairs)
        features = (
            self._of_rows(pairs) | self._of_kind(pairs) | {"total_weight": np.tanh(columns["weight"].sum(axis=1) / 4)}
        )
        features |= {name: np.full(len(pairs), value) for name, value in self._of_list.items()}
        return Comparison(comparison.features | features, comparison.columns | columns)

    def _of_columns(self, pairs: Ints) -> Features:
        """Give Fellegi and Sunter's weight of each column's agreement: how much commoner it is among duplicates."""
        levels, chances = self._first.agreements[pairs], self._chances[pairs, None]
        is_known, columns = levels != Agreement.UNKNOWN, np.arange(levels.shape[1])
        shares = []
        for counts, own, usual in zip(
            self._by_agreement, (chances, 1 - chances), (USUAL_AGREEMENT, np.full(len(Agreement), 0.25)), strict=True
        ):
            known = (counts[:, 1:].sum(axis=1) - own * is_known).clip(min=0) + PRIOR_PAIRS
            shares.append(
                np.log(((counts[columns, levels] - own).clip(min=0) + PRIOR_PAIRS * usual[levels] + 1e-3) / known)
            )
        likely = self._by_agreement[0]
        known = (likely[:, 1:].sum(axis=1) - chances * is_known).clip(min=0)
        alike = likely[:, Agreement.NEARLY :].sum(axis=1) - chances * (levels >= Agreement.NEARLY)
        return {
            "among_duplicates": is_known * shares[0] / 4,
            "among_others": is_known * shares[1] / 4,
            "weight": is_known * (shares[0] - shares[1]) / 4,
            "duplicates_agree": (alike.clip(min=0) + PRIOR_PAIRS * USUAL_AGREEMENT[Agreement.NEARLY :].sum())
            / (known + PRIOR_PAIRS),
            "duplicates_seen": np.log1p(known) / 4,
        }

    def _of_kind(self, pairs: Ints) -> Features:
        kinds, chances = self._first.kinds[pairs], self._chances[pairs]
        likely, unlikely = (
            (self._by_kind[0][kinds] - chances).clip(min=0),
            (self._by_kind[1][kinds] - 1 + chances).clip(min=0),
        )
        return {
            "kind_among_duplicates": np.log(
                (likely + 0.5) / ((self._by_kind[0].sum() - chances).clip(min=0) + PRIOR_PAIRS)
            )
            / 4,
            "kind_odds": np.log((likely + 1) / (unlikely + 1)) / 4,
            "kind_per_entry": np.sqrt(likely / (self._entries + PRIOR_PAIRS)),
        }

    def _of_rows(self, pairs: Ints) -> Features:
        (left, right, cosines), chances = self._links.take(pairs), self._chances[pairs]
        own, other = self._likely[left], self._likely[right]
        common = own.multiply(other).sum(axis=1)
        disputed = own.multiply(other > 0).sum(axis=1) + other.multiply(own > 0).sum(axis=1) - 2 * common
        best = [self._by_chance.without(rows, chances) for rows in (left, right)]
        repeats = self._repeats - self._by_chance.first[left] - self._by_chance.first[right] + sum(best)
        features = {
            "first_logit": self._first.logits[pairs].clip(-20, 20) / 4,
            "against_chance": np.tanh(self._against_chance.logits[pairs] / 8),
            "cautiously_against_chance": np.tanh(self._against_chance.cautious_logits[pairs] / 8),
            "common_neighbours": np.log1p(common),
            "disputed_neighbours": np.log1p(disputed.clip(min=0)),
            "repeat_share": np.sqrt(repeats.clip(min=0) / (self._entries + PRIOR_PAIRS)),
        }
        by_side = {
            "best_other": best,
            "likely_others": [np.log1p((self._by_chance.totals[rows] - chances).clip(min=0)) for rows in (left, right)],
            "cosine_lead": [cosines - self._by_cosine.without(rows, cosines) for rows in (left, right)],
            "cosine_total": [np.log1p((self._by_cosine.totals[rows] - cosines).clip(min=0)) for rows in (left, right)],
            "copies": [np.log(self._copies[rows]) for rows in (left, right)],
        }
        for name, sides in by_side.items():
            features |= {f"least_{name}": np.minimum(*sides), f"most_{name}": np.maximum(*sides)}
        return features


class _Best:
    """The two highest values of each row's pairs, and the total of them all."""

    def __init__(self, links: Links, values: np.ndarray, size: int) -> None:
        """No value is negative."""
        values, sides = values.astype(float, copy=False), links[:2]
        self.first, self._second = np.zeros((2, size))
        for rows in sides:
            np.maximum.at(self.first, rows, values)
        for rows in sides:
            np.maximum.at(self._second, rows, values * (values < self.first[rows]))
        is_tied = sum(np.bincount(rows[values == self.first[rows]], minlength=size) for rows in sides) > 1
        self._second[is_tied] = self.first[is_tied]
        self.totals = np.bincount(links.left, values, size) + np.bincount(links.right, values, size)

    def without(self, rows: Ints, own: np.ndarray) -> np.ndarray:
        """Give the highest value of each row's other pairs."""
        return np.where(own >= self.first[rows], self._second[rows], self.first[rows])
