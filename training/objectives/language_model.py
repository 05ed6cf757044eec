"""Skip-gram for phrases: the composed vector predicts the words around it. Losses are nats a context word."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from phrasevec.arrays import Floats, Ints, offsets_of, ranges
from training.learning.layers import Backprop, softplus
from training.learning.param import Param, distinct, zeros
from training.objectives.base import Contexts, Loss
from training.objectives.huffman import HuffmanCodes, huffman_codes

_SHARED_NOISE = 128
_DENSE_FORKS = 256  # the last that were made; they hold over half of a path


class NoiseContrast(Loss[Contexts]):
    """NCE. Each bias stands for the word's own less log(k q(w)), so that it starts where skip-gram left off.

    A batch shares its noise words, each weighted to count as `negatives` draws a context word.
    """

    def new_params(self) -> list[Param]:
        outputs, biases = _output_weights(self.encode.words)
        return [outputs if (start := self.examples.outputs) is None else Param(start.copy(), rate_factor=2), biases]

    @cached_property
    def _noise(self) -> Floats:
        cumulative = np.cumsum(self.examples.counts**0.75)
        shares: Floats = cumulative / cumulative[-1]
        return shares

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        outputs, biases = self.params
        composed, finish = self.encode(self.examples.phrases.select(batch))
        owners, contexts = self.examples.windows.around(batch)
        products, back_products = _sparse_products(composed, owners, contexts, outputs)
        loss, d_products = _decide(products, contexts, 1, biases, len(contexts))

        noise = self._noise.searchsorted(rng.random(_SHARED_NOISE))
        rivals = outputs.value[noise]
        scores = composed @ rivals.T + biases.value[noise, 0]
        draws = np.bincount(owners, minlength=len(batch))[:, None] * self.examples.negatives
        weights = (draws / (_SHARED_NOISE * len(contexts))).astype(scores.dtype)
        d_scores = weights * expit(scores)
        outputs.add_rows(noise, d_scores.T @ composed)
        biases.add_rows(noise, d_scores.sum(axis=0)[:, None])
        finish(back_products(d_products) + d_scores @ rivals)
        return loss + float((weights * softplus(scores)).sum())


class HierarchicalSoftmax(Loss[Contexts]):
    """A word's probability is the product of the turns on its path down a Huffman tree. Each fork has an output row."""

    def new_params(self) -> list[Param]:
        return _output_weights(self.encode.words)

    @cached_property
    def _codes(self) -> HuffmanCodes:
        return huffman_codes(self.examples.counts)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        outputs, biases = self.params
        composed, finish = self.encode(self.examples.phrases.select(batch))
        owners, contexts = self.examples.windows.around(batch)
        lengths = self._codes.lengths[contexts]
        path = ranges(self._codes.starts[contexts], lengths)
        forks, turns = self._codes.forks[path], self._codes.turns[path]
        owners, near_root = owners.repeat(lengths), forks >= len(outputs.value) - _DENSE_FORKS
        products = np.empty(len(forks), composed.dtype)
        products[near_root], back_dense = _dense_products(composed, owners[near_root], forks[near_root], outputs)
        products[~near_root], back_sparse = _sparse_products(composed, owners[~near_root], forks[~near_root], outputs)
        loss, d_products = _decide(products, forks, turns, biases, len(contexts))
        finish(back_dense(d_products[near_root]) + back_sparse(d_products[~near_root]))
        return loss


def _output_weights(words: Param) -> list[Param]:
    return [zeros(*words.value.shape, rate_factor=5), zeros(len(words.value), 1, rate_factor=2)]


def _decide(
    scores: Floats, rows: Ints, answers: NDArray[np.int8] | int, biases: Param, count: int
) -> tuple[float, Floats]:
    """The logistic loss, over `count`, of yes-or-no questions that each pair a phrase with an output row."""
    scores = scores + biases.value[rows, 0]
    d_scores = (expit(scores) - answers) / count
    biases.add_rows(rows, d_scores[:, None])
    return float((softplus(scores) - answers * scores).sum()) / count, d_scores


def _sparse_products(composed: Floats, owners: Ints, rows: Ints, outputs: Param) -> tuple[Floats, Backprop]:
    """Of each owner's vector with its output row. `owners` are in order."""
    scores = np.empty(len(rows), composed.dtype)
    for start in range(0, len(rows), 256):  # a piece at a time stays in the cache
        part = slice(start, start + 256)
        np.vecdot(composed.take(owners[part], axis=0), outputs.value.take(rows[part], axis=0), out=scores[part])

    def backprop(d_scores: Floats) -> Floats:
        used, columns = distinct(rows, len(outputs.value))
        offsets = offsets_of(np.bincount(owners, minlength=len(composed)))
        outputs.add_rows(used, csr_array((d_scores, columns, offsets), (len(composed), len(used))).T.tocsr() @ composed)
        d_composed: Floats = csr_array((d_scores, rows, offsets), (len(composed), len(outputs.value))) @ outputs.value
        return d_composed

    return scores, backprop


def _dense_products(composed: Floats, owners: Ints, rows: Ints, outputs: Param) -> tuple[Floats, Backprop]:
    """The same, by one matrix product: for a few rows that most phrases need."""
    used, columns = distinct(rows, len(outputs.value))
    cells, table = owners * len(used) + columns, outputs.value[used]

    def backprop(d_scores: Floats) -> Floats:
        d_all = np.bincount(cells, d_scores, len(composed) * len(used)).astype(table.dtype).reshape(len(composed), -1)
        outputs.add_rows(used, d_all.T @ composed)
        return d_all @ table

    return (composed @ table.T).take(cells), backprop
