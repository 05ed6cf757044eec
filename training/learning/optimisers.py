"""Update rules. Each touches only the rows that have a gradient."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from service.arrays import Floats
from training.learning.param import Param


class Optimiser(Protocol):
    state: list[Floats]

    def step(self, rate: float, count: int) -> None:
        """Apply the gathered gradients. `count` numbers the steps from 1."""


class Adam:
    def __init__(self, params: Sequence[Param]) -> None:
        self._params = params
        self.state = [np.zeros((2, *param.value.shape), param.value.dtype) for param in params]

    def step(self, rate: float, count: int) -> None:
        correction = (1 - 0.999**count) ** 0.5 / (1 - 0.9**count)
        for param, (means, squares) in zip(self._params, self.state, strict=True):
            if (taken := param.take_gradient()) is None:
                continue
            rows, gradient = taken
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
