"""Dual Space (Turney 2012): a baseline that scores two texts, but gives a phrase no vector, so cannot be served.

A word's domain is told by the nouns near it, and its function by the verb patterns around it. With d and f for the
cosines in those two spaces, a phrase `a b` scores the geometric mean of

    d(a, c), d(b, c), f(b, c)              with a word c that is neither a nor b
    d(a, c), d(b, e), f(a, c), f(b, e)     with a phrase `c e`

or 0 if any of them is negative. In a longer phrase, `a` is the sum of the words before the last.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from phrasevec.arrays import Floats, Ints, unit
from phrasevec.text.splitting import Splitter
from training.evaluation.similarity import query_blocks
from training.settings import Section
from training.words.counts.dual_contexts import Factors


class Reduction(Section):
    factors: PositiveInt = 300
    power: float = Field(default=0, ge=-1, le=1)  # of the singular values


class DualSpaceSettings(Section):
    domain: Reduction = Reduction(factors=400, power=0)  # both chosen on the train splits of Turney and SemEval
    function: Reduction = Reduction(factors=100, power=1)


class _Phrases(NamedTuple):
    """A lone word is its own modifier and head."""

    vectors: list[Floats]  # the domains of the modifiers and of the heads, then their functions
    words: Ints  # a row each: its first word, its last, and how many it has


class DualSpace:
    def __init__(
        self, words: Sequence[str], domain: Factors, function: Factors, settings: DualSpaceSettings, split: Splitter
    ) -> None:
        self._ids, self._split = {word: i for i, word in enumerate(words)}, split
        self._spaces = _rows(domain, settings.domain), _rows(function, settings.function)

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        left, right = (self._read(texts) for texts in zip(*pairs, strict=True))
        return _combine(list(map(np.vecdot, left.vectors, right.vectors)), left.words, right.words)

    def blocks(self, queries: Sequence[str], candidates: Sequence[str]) -> Iterator[tuple[Ints, Floats]]:
        left, right = self._read(queries), self._read(candidates)
        for rows in query_blocks(len(queries)):
            cosines = [asked[rows] @ offered.T for asked, offered in zip(left.vectors, right.vectors, strict=True)]
            yield rows, _combine(cosines, left.words[rows, None], right.words)

    def _read(self, texts: Sequence[str]) -> _Phrases:
        phrases = [[self._ids.get(word, -1) for word in words] or [-1] for words in self._split(texts)]
        words = np.array([(ids[0], ids[-1], len(ids)) for ids in phrases])
        vectors: list[Floats] = []
        for rows in self._spaces:
            vectors += unit(np.array([rows[ids[:-1] or ids].sum(axis=0) for ids in phrases])), rows[words[:, 1]]
        return _Phrases(vectors, words)


def _rows(found: Factors, reduction: Reduction) -> Floats:
    """The last row, of zeros, is for unknown words."""
    rows = unit(found.left[:, : reduction.factors] * found.values[: reduction.factors] ** reduction.power)
    return np.vstack([rows, np.zeros_like(rows[:1])])


def _combine(cosines: Sequence[Floats], left: Ints, right: Ints) -> Floats:
    modifier_domain, head_domain, modifier_function, head_function = (each.clip(min=0) for each in cosines)
    product = modifier_domain * head_domain * head_function
    one_is_a_word = (left[..., 2] == 1) != (right[..., 2] == 1)
    is_another_word = (left[..., 0] != right[..., 0]) & (left[..., 1] != right[..., 1])
    scores: Floats = np.where(one_is_a_word, np.cbrt(product) * is_another_word, (product * modifier_function) ** 0.25)
    return scores
