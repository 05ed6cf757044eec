"""Update rules. Each touches only the rows that have a gradient.

`penalty` is the lambda of a term (lambda / 2) |theta|^2 in the loss.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from phrasevec.arrays import Floats, Ints
from training.learning.param import Param

_PIECE = 24_000  # numbers


class Optimiser(Protocol):
    state: list[Floats]

    def step(self, rate: float, count: int) -> None:
        """Apply the gathered gradients. `count` numbers the steps from 1."""


class Sgd:
    def __init__(self, params: Sequence[Param], penalty: float = 0.0) -> None:
        self._params, self._penalty = params, penalty
        self.state: list[Floats] = []

    def step(self, rate: float, count: int) -> None:
        for param in self._params:
            for rows, gradient in _pieces(param):
                pull = (self._penalty + param.decay) * param.value[rows]
                param.value[rows] -= param.rate(rate, rows) * (gradient + pull)


class Adam:
    def __init__(self, params: Sequence[Param], penalty: float = 0.0) -> None:
        self._params, self._penalty = params, penalty
        self.state = [np.zeros((2, *param.value.shape), param.value.dtype) for param in params]

    def step(self, rate: float, count: int) -> None:
        correction = (1 - 0.999**count) ** 0.5 / (1 - 0.9**count)
        for param, (means, squares) in zip(self._params, self.state, strict=True):
            for rows, gradient in _pieces(param):
                value, mean, square = param.value[rows], means[rows], squares[rows]
                if self._penalty:
                    gradient = gradient + self._penalty * value
                mean *= 0.9
                mean += 0.1 * gradient
                square *= 0.999
                square += 0.001 * np.square(gradient)
                change = np.sqrt(square)
                change += 1e-9
                np.divide(mean, change, out=change)
                change *= param.rate(rate * correction, rows)
                if param.decay:
                    change += param.rate(rate * param.decay, rows) * value
                value -= change
                param.value[rows], means[rows], squares[rows] = value, mean, square


def _pieces(param: Param) -> Iterator[tuple[Ints | slice, Floats]]:
    """The gradient, a few rows at a time, so that the many passes over them stay in the cache."""
    if (taken := param.take_gradient()) is not None:
        rows, gradient = taken
        size = max(1, _PIECE * len(param.value) // param.value.size)
        for start in range(0, len(gradient), size):
            piece = slice(start, start + size)
            yield piece if isinstance(rows, slice) else rows[piece], gradient[piece]
