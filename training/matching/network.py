"""The scorer's network, and its loss: a softmax over a short list and "none of these", whose logit is 0."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.text.forest import Layout
from training.learning.layers import Finish, linear, relu
from training.learning.param import Param, gaussian, zeros
from training.onnx_graph import GraphBuilder


class ScorerNetwork:
    """One hidden layer over standardised features, beside a linear term."""

    def __init__(self, sample: Floats, hidden: int, decay: float, rng: np.random.Generator) -> None:
        count = sample.shape[1]
        self._mean, self._scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.05)
        self.first, self.first_bias = gaussian(rng, count**-0.5, count, hidden, decay=decay), zeros(hidden)
        self.second, self.direct, self.bias = zeros(hidden, 1, decay=decay), zeros(count, 1, decay=decay), zeros(1)

    @property
    def params(self) -> list[Param]:
        return [self.first, self.first_bias, self.second, self.direct, self.bias]

    def forward(self, features: Floats) -> tuple[Floats, Finish]:
        inputs = (features - self._mean) * self._scale
        hidden, back_relu = relu(inputs @ self.first.value + self.first_bias.value)
        outputs, back_second = linear(hidden, self.second, self.bias)

        def finish(d_logits: Floats) -> None:
            d_hidden = back_relu(back_second(d_logits[:, None]))
            self.first.add(inputs.T @ d_hidden)
            self.first_bias.add(d_hidden.sum(axis=0))
            self.direct.add(inputs.T @ d_logits[:, None])

        return (outputs + inputs @ self.direct.value).ravel(), finish

    def folded(self) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """The weights for raw features, in the order of `params`."""
        first, direct = self.first.value * self._scale[:, None], self.direct.value * self._scale[:, None]
        return (
            first,
            self.first_bias.value - self._mean @ first,
            self.second.value,
            direct,
            self.bias.value - self._mean @ direct,
        )


def export_mean(networks: list[ScorerNetwork]) -> bytes:
    """The mean of several networks' logits is one wider network, and is better calibrated than any of them."""
    first, first_bias, second, direct, bias = zip(*(network.folded() for network in networks), strict=True)
    graph = GraphBuilder(np.float32)
    features = graph.floats("features", "pairs", len(first[0]))
    hidden = graph.op("Relu", graph.linear(features, np.hstack(first), np.concatenate(first_bias)))
    through = graph.linear(hidden, np.vstack(second) / len(networks))
    return graph.serialise(graph.op("Add", through, graph.linear(features, np.mean(direct, 0), np.mean(bias, 0))))


@dataclass
class ChoiceLoss:
    """Any right candidate will do. A list with none must choose "none of these"."""

    network: ScorerNetwork
    features: Floats
    lists: Layout
    is_right: Bools
    weights: Floats  # one a list
    chosen: Ints  # the lists to learn from

    def __len__(self) -> int:
        return len(self.chosen)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        lists, rows = self.lists.select(self.chosen[batch])
        logits, finish = self.network.forward(self.features[rows])
        odds, is_right = np.exp(logits.clip(-30, 30)), self.is_right[rows]
        totals, right = (np.add.reduceat(values, lists.offsets[:-1]) for values in (odds, odds * is_right))
        right[right == 0] = 1
        weights = self.weights[self.chosen[batch]] / len(batch)
        finish(odds * (1 / (1 + totals[lists.phrases]) - is_right / right[lists.phrases]) * weights[lists.phrases])
        return float(weights @ np.log((1 + totals) / right))
