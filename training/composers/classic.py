"""Mitchell and Lapata's rules for a left vector u and a right one v. They are evaluated, never served."""

from abc import ABC, abstractmethod

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.text.forest import Forest
from training.composers.recursion import up_the_tree
from training.learning.layers import Backprop
from training.learning.param import Param


class _Rule(ABC):
    params: list[Param]

    @abstractmethod
    def _join(self, pairs: Floats) -> tuple[Floats, Backprop]: ...

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        return up_the_tree(forest, vectors, lambda pairs, _: self._join(pairs))


class WeightedAdd(_Rule):
    """p = w1 u + w2 v"""

    def __init__(self) -> None:
        self.weights = Param(np.full((2, 1), 0.5, np.float32))
        self.params = [self.weights]

    def _join(self, pairs: Floats) -> tuple[Floats, Backprop]:
        def backprop(d_joined: Floats) -> Floats:
            self.weights.add(np.einsum("nsd,nd->s", pairs, d_joined)[:, None])
            return self.weights.value * d_joined[:, None]

        return (self.weights.value * pairs).sum(axis=1), backprop


class Mult(_Rule):
    """p = u * v"""

    def __init__(self) -> None:
        self.params = []

    def _join(self, pairs: Floats) -> tuple[Floats, Backprop]:
        return pairs[:, 0] * pairs[:, 1], lambda d_joined: d_joined[:, None] * pairs[:, ::-1]


class Dilation(_Rule):
    """p = (u.u) v + (k - 1)(u.v) u"""

    def __init__(self) -> None:
        self.stretch = Param(np.ones(1, np.float32))  # k - 1
        self.params = [self.stretch]

    def _join(self, pairs: Floats) -> tuple[Floats, Backprop]:
        u, v, stretch = pairs[:, 0], pairs[:, 1], self.stretch.value
        uu, uv = _dot(u, u), _dot(u, v)

        def backprop(d: Floats) -> Floats:
            du = _dot(d, u)
            self.stretch.add((uv * du).sum(axis=0))
            return np.stack([2 * _dot(d, v) * u + stretch * (du * v + uv * d), uu * d + stretch * du * u], axis=1)

        return uu * v + stretch * uv * u, backprop


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("nd,nd->n", left, right)[:, None]
    return products
