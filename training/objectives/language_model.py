"""Skip-gram for phrases: the composed vector predicts the words around it. Losses are nats a context word."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from phrasevec.arrays import Floats, Ints, offsets_of, ranges
from training.learning.layers import softplus
from training.learning.param import Param, distinct, scatter, zeros
from training.objectives.base import Contexts, Loss
from training.objectives.huffman import HuffmanCodes, huffman_codes

_SHARED_NOISE = 128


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
        yes = np.ones(len(contexts), np.int8)
        loss, d_composed = _decide(composed, owners, contexts, yes, outputs, biases, len(contexts))

        noise = self._noise.searchsorted(rng.random(_SHARED_NOISE))
        rivals = outputs.value[noise]
        scores = composed @ rivals.T + biases.value[noise, 0]
        draws = np.bincount(owners, minlength=len(batch))[:, None] * self.examples.negatives
        weights = (draws / (_SHARED_NOISE * len(contexts))).astype(scores.dtype)
        d_scores = weights * expit(scores)
        outputs.add_rows(noise, d_scores.T @ composed)
        biases.add_rows(noise, d_scores.sum(axis=0)[:, None])
        finish(d_composed + d_scores @ rivals)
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
        loss, d_composed = _decide(composed, owners.repeat(lengths), forks, turns, outputs, biases, len(contexts))
        finish(d_composed)
        return loss


def _output_weights(words: Param) -> list[Param]:
    return [zeros(*words.value.shape, rate_factor=5), zeros(len(words.value), 1, rate_factor=2)]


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
