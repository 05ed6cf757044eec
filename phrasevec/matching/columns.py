"""Comparing two rows column by column, with no set-up: what a column is like is learnt from the list itself."""

from enum import IntEnum

import numpy as np
from rapidfuzz.distance import OSA, Indel, JaroWinkler, Postfix, Prefix
from rapidfuzz.process import cpdist

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.matching.features import Features, TextComparison, WordFacts, log_length
from phrasevec.matching.frequencies import Tally
from phrasevec.matching.records import Entries, Pairs, Values
from phrasevec.matching.values import Kind

_LONGEST_FITTED = 25_000  # rows of a table that the scorer has learnt from
_MOST_EDITS = 5
_SAMPLED_ROWS = 5000
_FEWEST_PHONE_DIGITS = 7


class Agreement(IntEnum):
    """How well two cells agree, from not at all."""

    UNKNOWN = 0  # one is blank
    DIFFERENT = 1
    PARTLY = 2
    NEARLY = 3
    EQUAL = 4


class ColumnFacts:
    """What each column of a list holds, over its distinct rows.

    The counts that the networks see are scaled down to a length that they learnt from. Otherwise, in a very long
    column, they would take every value for a common one, and the rarity of equal cells for a lack of duplicates.
    """

    def __init__(self, entries: Entries, rows: Ints) -> None:
        kinds, keys, numbers = (table[rows] for table in entries.cells[:3])
        filled = kinds != Kind.BLANK
        self.sizes = np.maximum(filled.sum(axis=0), 1)
        self.shown_sizes = np.minimum(self.sizes, _LONGEST_FITTED)
        self._tallies = [Tally(np.int64) for _ in self.sizes]
        for column, tally in enumerate(self._tallies):
            tally.update(keys[filled[:, column], column])
        self._ordered = [np.sort(values[np.isfinite(values)]) for values in numbers.T]
        words = entries.words.take(rows[:: 1 + len(rows) // _SAMPLED_ROWS])
        table, width = words.table, len(self.sizes)

        def per_word(values: np.ndarray) -> np.ndarray:
            return np.bincount(words.columns, values, width) / np.maximum(
                np.bincount(words.columns, minlength=width), 1
            )

        self.equal_pairs = np.array([np.dot(tally.counts, tally.counts - 1.0) / 2 for tally in self._tallies])
        # A row's duplicates are as many in a part of the list as in the whole, and strangers who agree are fewer.
        equal_a_row = (2 * self.equal_pairs + 1) / self.sizes
        shown_equal = np.maximum(equal_a_row * self.shown_sizes / self.sizes, equal_a_row.clip(max=1))
        self.features: Features = {
            "column_size": np.log(self.shown_sizes) / 4,
            "column_filled_share": filled.sum(axis=0) / max(len(rows), 1),
            "column_distinct_share": np.array([len(tally.values) + 1 for tally in self._tallies]) / (self.sizes + 1),
            "column_chance_of_equal": np.log(shown_equal / (self.shown_sizes + 1 / self.shown_sizes)) / 4,
            "column_number_share": per_word(table.is_number[words.words]),
            "column_given_name_share": per_word(table.given_names[words.words] >= 0),
            "column_name_share": per_word(table.is_proper[words.words]),
            "column_word_rarity": per_word(table.rarity[words.words]),
        }

    def counts_of(self, keys: Ints) -> Ints:
        """Count the rows that have each value in its column."""
        return np.stack([tally.counts_of(some) for tally, some in zip(self._tallies, keys.T, strict=True)], axis=1)

    def log_holders(self, features: Features) -> np.ndarray:
        """Give log(1 + n), where n other rows of the whole list have the commoner of a pair's two values."""
        logs: np.ndarray = np.log1p(np.expm1(4 * features["commoner_value_count"]) * self.sizes / self.shown_sizes)
        return logs

    def values_between(self, left: np.ndarray, right: np.ndarray) -> Ints:
        """Count the numbers of each column that lie strictly between two. Closeness in rank needs no unit."""
        spans = zip(self._ordered, np.minimum(left, right).T, np.maximum(left, right).T, strict=True)
        counts = [ordered.searchsorted(high) - ordered.searchsorted(low, "right") for ordered, low, high in spans]
        return np.stack(counts, axis=1).clip(min=0)


def compare_columns(pairs: Pairs, texts: TextComparison, facts: ColumnFacts) -> Features:
    """Give each feature a row for each pair, and a column for each column. A blank is neither equal nor different."""
    left, right = pairs.left.cells.values(pairs.queries), pairs.right.cells.values(pairs.candidates)
    filled = (left.kinds != Kind.BLANK).astype(np.int8) + (right.kinds != Kind.BLANK)
    both = filled == 2
    spelling = _spellings(left, right, both)
    equal, is_listed = spelling["equal"] > 0, pairs.left is pairs.right
    # The other rows that have each value
    counts = facts.counts_of(left.keys) - is_listed - equal, facts.counts_of(right.keys) - 1 - is_listed * equal
    shown = [count.clip(min=0) * (facts.shown_sizes / facts.sizes) for count in counts]
    rarer, commoner = (both * np.log1p(pick(*shown)) / 4 for pick in (np.minimum, np.maximum))
    features = {
        "filled": filled > 0,
        "compared": both,
        **spelling,
        "rarer_value_count": rarer,
        "commoner_value_count": commoner,
        "equal_rarity": equal * (np.log(facts.shown_sizes + 1) / 4 - commoner),
        **_numbers(left, right, both, facts),
    }
    for name, kinds in (
        ("text", [Kind.TEXT]),
        ("email", [Kind.EMAIL]),
        ("number", [Kind.NUMBER]),
        ("date", [Kind.DATE]),
        ("digits", [Kind.DIGITS, Kind.INTERNATIONAL]),
    ):
        features[f"is_{name}"] = np.isin(np.maximum(left.kinds, right.kinds), kinds)
    sides = _words(texts.left, texts.right, texts, both.shape), _words(texts.right, texts.left, texts, both.shape)
    for name, own in sides[0].items():
        other = sides[1][name]
        features[f"most_{name}"] = np.maximum(own, other) * (both | (name == "same_share"))
        features[f"least_{name}"] = np.minimum(own, other) * both
    features["agreement"] = _agreement(features)
    return features | {name: np.broadcast_to(values, both.shape) for name, values in facts.features.items()}


def _spellings(left: Values, right: Values, both: Bools) -> Features:
    """Compare the cells' forms, once it is settled how a date or a phone number is to be read."""
    own, other = left.forms.copy(), right.forms.copy()
    kinds = np.minimum(left.kinds, right.kinds), np.maximum(left.kinds, right.kinds)
    for cell in zip(
        *np.nonzero((kinds[0] == Kind.DATE) & (kinds[1] == Kind.DATE) & (left.keys != right.keys)), strict=True
    ):
        # The century is left out, since a year may have been written with two digits.
        days = {own[cell][2:], left.other_forms[cell][2:]}, {other[cell][2:], right.other_forms[cell][2:]}
        if own[cell][2:] == other[cell][2:] or (days[0] & days[1] and len(days[0]) != len(days[1])):
            other[cell] = own[cell]
    priced = _in_two_currencies(left, right)
    own[priced], other[priced] = own[priced] + left.other_forms[priced], other[priced] + right.other_forms[priced]
    for cell in zip(*np.nonzero((kinds[0] == Kind.DIGITS) & (kinds[1] == Kind.INTERNATIONAL)), strict=True):
        digits = max(_FEWEST_PHONE_DIGITS, min(len(own[cell]), len(other[cell])))
        own[cell], other[cell] = own[cell][-digits:], other[cell][-digits:]
    forms = own[both], other[both]
    lengths = [np.fromiter(map(len, some), np.int64, len(some)) for some in forms]
    edits, shorter = cpdist(*forms, scorer=OSA.distance, score_cutoff=_MOST_EDITS), np.minimum(*lengths)
    ratio = cpdist(*forms, scorer=Indel.normalized_similarity)
    found = {
        "equal": edits == 0,
        "one_edit": edits == 1,
        "two_edits": edits == 2,
        "edits": np.log1p(edits),
        "edit_similarity": ratio,
        "shorter_contained": ratio * np.add(*lengths) / (2 * shorter),
        "jaro_winkler": cpdist(*forms, scorer=JaroWinkler.similarity),
        "shared_prefix": cpdist(*forms, scorer=Prefix.similarity) / shorter,
        "shared_suffix": cpdist(*forms, scorer=Postfix.similarity) / shorter,
        "shorter_length": log_length(shorter),
        "length_ratio": np.log(np.maximum(*lengths) / shorter),
    }
    spread = np.zeros((len(found), *both.shape), np.float32)
    spread[:, both] = list(found.values())
    return dict(zip(found, spread, strict=True))


def _in_two_currencies(left: Values, right: Values) -> Bools:
    found: Bools = (left.kinds == Kind.NUMBER) & (right.kinds == Kind.NUMBER)
    own, other = left.other_forms[found], right.other_forms[found]
    found[found] = (own != other) & (own != "") & (other != "")
    return found


def _numbers(left: Values, right: Values, both: Bools, facts: ColumnFacts) -> Features:
    numeric = both & np.isfinite(left.numbers) & np.isfinite(right.numbers)
    own, other = np.where(numeric, left.numbers, 0), np.where(numeric, right.numbers, 0)
    gap = abs(own - other)
    return {
        "numeric": numeric,
        "other_sign_or_currency": (own * other < 0) | _in_two_currencies(left, right),
        "gap": np.log1p(gap).clip(max=12) / 4,
        "relative_gap": np.log1p(1000 * gap / (abs(own) + abs(other) + 1e-9)) / 4,
        "values_between": np.log1p(facts.values_between(own, other)) / 4,
    }


def _words(words: WordFacts, others: WordFacts, texts: TextComparison, shape: tuple[int, ...]) -> Features:
    """Sum up each cell's words. A word may have its partner in another column, where a source has put it there."""
    side, table, columns = words.side, texts.alignment.table, texts.alignment.texts.columns
    cells, size = side.layout.phrases * shape[1] + columns[side.places], shape[0] * shape[1]
    partners = side.partners_in(others.side)
    in_place, names = columns[others.side.places[partners]] == columns[side.places], table.given_names[side.words] >= 0

    def total(values: np.ndarray) -> Floats:
        return np.bincount(cells, values, size).astype(np.float32).reshape(shape)

    weight = np.maximum(total(words.idf), 1e-6)
    return {
        "words": np.log1p(total(np.ones(len(cells)))),
        "same_share": total(words.idf * side.same) / weight,
        "paired_share": total(words.idf * side.paired * in_place) / weight,
        "similar_share": total(words.idf * words.similarity) / weight,
        "paired_weight": np.log1p(total(words.idf * side.paired)),
        "extra_weight": np.log1p(total(words.idf * words.is_extra)),
        "extra_words": np.log1p(total(words.is_extra)),
        "extra_given_names": total(words.is_extra & names).clip(max=1),
        "unpaired_numbers": np.log1p(total(table.is_number[side.words] & ~side.same)),
        "substituted": total(words.is_substituted).clip(max=1),
        "other_word": total(
            side.paired
            & ~side.same
            & table.is_known[side.words]
            & table.is_known[others.side.words[partners]]
            & (abs(table.lengths[side.words] - table.lengths[others.side.words[partners]]) <= 1)
        ).clip(max=1),
    }


def _agreement(features: Features) -> np.ndarray:
    is_long = features["shorter_length"] > np.log(3.5)
    nearly = (
        is_long & (features["one_edit"] > 0)
        | (features["edit_similarity"] > 0.85)
        | (features["least_paired_share"] > 0.99)
    )
    partly = (features["edit_similarity"] > 0.7) | (features["most_paired_share"] > 0.5)
    levels = [~features["compared"], features["equal"] > 0, nearly, partly]
    return np.select(
        levels, [Agreement.UNKNOWN, Agreement.EQUAL, Agreement.NEARLY, Agreement.PARTLY], Agreement.DIFFERENT
    )
