"""Every feature of many pairs of rows, worked out a bounded piece at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.matching.columns import ColumnFacts, compare_columns
from phrasevec.matching.cost import bounded_pieces, steps_of
from phrasevec.matching.features import Features, compare_texts
from phrasevec.matching.frequencies import Frequencies
from phrasevec.matching.records import Pairs
from phrasevec.matching.scorer import Network
from phrasevec.matching.word_pairs import WordMeanings


class Comparison(NamedTuple):
    features: Features  # of the rows as whole texts
    columns: Features  # of their cells, or empty if those were not compared

    @classmethod
    def concatenate(cls, parts: Sequence["Comparison"]) -> "Comparison":
        return parts[0] if len(parts) == 1 else cls(*map(concatenate_features, zip(*parts, strict=True)))

    def take(self, chosen: Ints | Bools | slice, dtype: type = np.float32) -> "Comparison":
        return Comparison(*({name: values[chosen].astype(dtype) for name, values in some.items()} for some in self))

    def with_text_logit(self, logits: Floats) -> "Comparison":
        return self._replace(features=self.features | {"text_logit": logits.clip(-20, 20) / 4})

    def scored(self, pair: Network, record: Network) -> tuple["Comparison", Floats]:
        """Add the logit of the whole texts as a feature, and give the logit of each pair with its cells allowed for."""
        scored = self.with_text_logit(logits := pair(self.features))
        return scored, record(*scored) if self.columns else logits


def compare(
    pairs: Pairs, spelling_cosines: Floats, frequencies: Frequencies, facts: ColumnFacts | None, meanings: WordMeanings
) -> tuple[Comparison, Bools]:
    """Compare at least one pair. Also say, for each word on each pair's left, whether the right has it."""
    parts, paired = [], []
    for part in bounded_pieces(steps_of(pairs)):
        piece = pairs.take(part)
        texts = compare_texts(piece, spelling_cosines[part], frequencies, meanings)
        columns = compare_columns(piece, texts, facts) if facts else {}
        shape = {"in_one_list": np.full(len(piece.queries), pairs.left is pairs.right)} | of_columns(
            texts.features, columns
        )
        parts.append(Comparison(texts.features | shape, columns))
        paired.append(texts.alignment.left.paired)
    return Comparison.concatenate(parts), np.concatenate(paired)


def of_columns(features: Features, columns: Features) -> Features:
    """Sum up how many columns could be compared, and whether any differs. With no `columns`, the text is one."""
    ones = np.ones(len(features["same_spelling"]), np.float32)
    compared, filled = (
        columns[name].sum(axis=1, dtype=np.float32) if columns else ones for name in ("compared", "filled")
    )
    equal = columns["equal"].sum(axis=1) if columns else features["same_spelling"]
    return {
        "several_columns": filled > 1,
        "compared_columns": np.log1p(compared),
        "blank_share": 1 - compared / filled,
        "no_column_differs": (equal == compared) & (compared > 0),
        "unequal_columns": np.log1p(compared - equal),
    }


def concatenate_features(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
