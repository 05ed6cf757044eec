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
        shapes = ((len(param.value), 1) if param.row_wise else param.value.shape for param in params)
        self.state = [np.zeros((2, *shape), param.value.dtype) for param, shape in zip(params, shapes, strict=True)]

    def step(self, rate: float, count: int) -> None:
        for param, (means, squares) in zip(self._params, self.state, strict=True):
            correction = (1 - 0.999**count) ** 0.5 / (1 if param.row_wise else 1 - 0.9**count)
            for rows, gradient in _pieces(param):
                value = param.value[rows]
                if self._penalty:
                    gradient = gradient + self._penalty * value
                if param.row_wise:
                    mean, squared = gradient, np.vecdot(gradient, gradient)[:, None] / gradient.shape[1]
                else:
                    mean, squared = _decayed(means, rows, gradient, 0.9), np.square(gradient)
                scale = np.sqrt(_decayed(squares, rows, squared, 0.999))
                scale += 1e-9
                if param.decay:
                    value *= 1 - param.rate(rate * param.decay, rows)
                value -= mean * np.divide(param.rate(rate * correction, rows), scale, out=scale)
                param.value[rows] = value


def _decayed(averages: Floats, rows: Ints | slice, latest: Floats, kept: float) -> Floats:
    """Update some rows of a moving average, and return them."""
    average = averages[rows]
    average *= kept
    average += (1 - kept) * latest
    averages[rows] = average
    return average


def _pieces(param: Param) -> Iterator[tuple[Ints | slice, Floats]]:
    """The gradient, a few rows at a time, so that the many passes over them stay in the cache."""
    if (taken := param.take_gradient()) is not None:
        rows, gradient = taken
        size = max(1, _PIECE * len(param.value) // param.value.size)
        for start in range(0, len(gradient), size):
            piece = slice(start, start + size)
            yield piece if isinstance(rows, slice) else rows[piece], gradient[piece]
