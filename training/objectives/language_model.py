"""Skip-gram for phrases: the composed vector predicts the words around it. Losses are nats a context word."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from phrasevec.arrays import Floats, Ints, offsets_of, ranges
from training.composers.base import Encoder
from training.fct.huffman import HuffmanCodes
from training.fct.windows import Windows
from training.learning.param import Param, distinct, scatter

_SHARED_NOISE = 128


@dataclass
class NoiseContrast:
    """NCE. Each bias stands for the word's own less log(k q(w)), so that it starts where skip-gram left off.

    A batch shares its noise words, each weighted to count as `negatives` draws a context word.
    """

    encode: Encoder
    windows: Windows
    outputs: Param  # a row for each word
    biases: Param
    counts: Ints  # of each word in the corpus
    negatives: int

    def __post_init__(self) -> None:
        noise = np.cumsum(self.counts**0.75)
        self._noise = noise / noise[-1]

    def __len__(self) -> int:
        return len(self.windows.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.windows.phrases.select(batch))
        owners, contexts = self.windows.around(batch)
        yes = np.ones(len(contexts), np.int8)
        loss, d_composed = _decide(composed, owners, contexts, yes, self.outputs, self.biases, len(contexts))

        noise = self._noise.searchsorted(rng.random(_SHARED_NOISE))
        rivals = self.outputs.value[noise]
        scores = composed @ rivals.T + self.biases.value[noise, 0]
        draws = np.bincount(owners, minlength=len(batch))[:, None] * self.negatives
        weights = (draws / (_SHARED_NOISE * len(contexts))).astype(scores.dtype)
        d_scores = weights * expit(scores)
        self.outputs.add_rows(noise, d_scores.T @ composed)
        self.biases.add_rows(noise, d_scores.sum(axis=0)[:, None])
        finish(d_composed + d_scores @ rivals)
        return loss + float((weights * softplus(scores)).sum())


@dataclass
class HierarchicalSoftmax:
    """A word's probability is the product of the turns on its path down a Huffman tree."""

    encode: Encoder
    windows: Windows
    outputs: Param  # a row for each fork of the tree
    biases: Param
    codes: HuffmanCodes

    def __len__(self) -> int:
        return len(self.windows.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.windows.phrases.select(batch))
        owners, contexts = self.windows.around(batch)
        lengths = self.codes.lengths[contexts]
        path = ranges(self.codes.starts[contexts], lengths)
        forks, turns = self.codes.forks[path], self.codes.turns[path]
        loss, d_composed = _decide(
            composed, owners.repeat(lengths), forks, turns, self.outputs, self.biases, len(contexts)
        )
        finish(d_composed)
        return loss


def softplus(scores: Floats) -> Floats:
    result: Floats = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
    return result


def _decide(
    composed: Floats, owners: Ints, rows: Ints, answers: np.ndarray, outputs: Param, biases: Param, count: int
) -> tuple[float, Floats]:
    """The logistic loss, over `count`, of yes-or-no questions that each pair a phrase with an output row."""
    used, columns = distinct(rows, len(outputs.value))
    scores = biases.value[rows, 0]
    for start in range(0, len(rows), 512):  # a piece at a time stays in the cache
        part = slice(start, start + 512)
        scores[part] += np.einsum("nd,nd->n", composed[owners[part]], outputs.value[rows[part]])
    d_scores = (expit(scores) - answers) / count
    offsets = offsets_of(np.bincount(owners, minlength=len(composed)))
    outputs.add_rows(used, csr_array((d_scores, columns, offsets), (len(composed), len(used))).T @ composed)
    biases.add_rows(used, scatter(columns, d_scores[:, None], len(used)))
    d_composed = csr_array((d_scores, rows, offsets), (len(composed), len(outputs.value))) @ outputs.value
    return float((softplus(scores) - answers * scores).sum()) / count, d_composed
