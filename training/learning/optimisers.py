"""Update rules. Each touches only the rows that have a gradient.

`penalty` is the lambda of a term (lambda / 2) |theta|^2 in the loss.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from service.arrays import Floats
from training.learning.param import Param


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
            if (taken := param.take_gradient()) is not None:
                rows, gradient = taken
                param.value[rows] -= rate * param.pace * (gradient + (self._penalty + param.decay) * param.value[rows])


class Adam:
    def __init__(self, params: Sequence[Param], penalty: float = 0.0) -> None:
        self._params, self._penalty = params, penalty
        self.state = [np.zeros((2, *param.value.shape), param.value.dtype) for param in params]

    def step(self, rate: float, count: int) -> None:
        correction = (1 - 0.999**count) ** 0.5 / (1 - 0.9**count)
        for param, (means, squares) in zip(self._params, self.state, strict=True):
            if (taken := param.take_gradient()) is None:
                continue
            rows, gradient = taken
            if self._penalty:
                gradient = gradient + self._penalty * param.value[rows]
            mean, square = means[rows], squares[rows]
            mean *= 0.9
            mean += 0.1 * gradient
            square *= 0.999
            square += 0.001 * np.square(gradient)
            means[rows], squares[rows] = mean, square
            change = np.sqrt(square)
            change += 1e-9
            np.divide(mean, change, out=change)
            change *= rate * param.pace * correction
            if param.decay:
                change += rate * param.pace * param.decay * param.value[rows]
            param.value[rows] -= change
