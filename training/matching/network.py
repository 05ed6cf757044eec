"""The scorer's network, and its loss: a softmax over some pairs and "none of these", whose logit is 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, offsets_of, ranges
from phrasevec.text.forest import Layout
from training.learning.layers import Finish, linear, relu
from training.learning.param import Param, gaussian, zeros
from training.onnx_graph import GraphBuilder

_COLUMN_WIDTHS = 48, 24
_SUM_SCALE = 0.3


class Inputs(NamedTuple):
    """The features of some pairs, and perhaps of their cells, of which each pair then has at least one."""

    features: Floats
    cells: Floats | None = None
    offsets: Ints | None = None

    def take(self, pairs: Ints) -> "Inputs":
        features = self.features[pairs].astype(np.result_type(self.features, np.float32))
        if self.cells is None or self.offsets is None:
            return Inputs(features)
        counts = self.offsets[pairs + 1] - self.offsets[pairs]
        return Inputs(
            features, self.cells[ranges(self.offsets[pairs], counts)].astype(features.dtype), offsets_of(counts)
        )


class _FirstLayer:
    """A linear layer over standardised features. Its input takes no gradient."""

    def __init__(self, sample: Floats, width: int, spread: float, decay: float, rng: np.random.Generator) -> None:
        self._mean, self._scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.1)
        self.weights, self.bias = (
            gaussian(rng, spread * sample.shape[1] ** -0.5, sample.shape[1], width, decay=decay),
            zeros(width),
        )

    def forward(self, features: Floats) -> tuple[Floats, Finish]:
        def finish(d_outputs: Floats) -> None:
            total = d_outputs.sum(axis=0)
            self.weights.add((features.T @ d_outputs - np.outer(self._mean, total)) * self._scale[:, None])
            self.bias.add(total)

        weights, bias = self.folded()
        return features @ weights + bias, finish

    def folded(self) -> tuple[Floats, Floats]:
        """Give the weights and the bias for raw features."""
        weights = self.weights.value * self._scale[:, None]
        return weights, self.bias.value - self._mean @ weights


class _ColumnPool:
    """One small network reads every column, and its outputs are pooled by sum, mean and maximum. So any table fits."""

    def __init__(self, sample: Floats, width: int, decay: float, rng: np.random.Generator) -> None:
        first, second = _COLUMN_WIDTHS
        self._first = _FirstLayer(sample, first, 1, decay, rng)
        self._second, self._second_bias = gaussian(rng, first**-0.5, first, second, decay=decay), zeros(second)
        self._out = gaussian(rng, (3 * second) ** -0.5, 3 * second, width, decay=decay)
        self.params = [self._first.weights, self._first.bias, self._second, self._second_bias, self._out]

    def forward(self, cells: Floats, offsets: Ints) -> tuple[Floats, Finish]:
        counts = np.diff(offsets)
        inputs, finish_first = self._first.forward(cells)
        hidden, back_first = relu(inputs)
        summed, back_second = linear(hidden, self._second, self._second_bias)
        read, back_read = relu(summed)
        total, most = np.add.reduceat(read, offsets[:-1]), np.maximum.reduceat(read, offsets[:-1])
        shares = (1 / counts[:, None]).astype(read.dtype)
        outputs, back_out = linear(np.hstack([_SUM_SCALE * total, shares * total, most]), self._out)

        def finish(d_outputs: Floats) -> None:
            d_sum, d_mean, d_most = np.hsplit(back_out(d_outputs), 3)
            d_read = (_SUM_SCALE * d_sum + shares * d_mean).repeat(counts, axis=0)
            d_read += d_most.repeat(counts, axis=0) * (read == most.repeat(counts, axis=0))
            finish_first(back_first(back_second(back_read(d_read))))

        return outputs, finish

    def export(self, graph: GraphBuilder, columns: str, filled: str) -> str:
        """A column that neither row has `filled` is left out."""
        op, across = graph.op, graph.constant([1])

        def layer(inputs: str, weights: Floats, bias: Floats) -> str:
            return op("Relu", op("Add", graph.linear(inputs, weights), graph.weights(bias)))

        read = op(
            "Mul", layer(layer(columns, *self._first.folded()), self._second.value, self._second_bias.value), filled
        )
        total, count = (op("ReduceSum", values, across, keepdims=0) for values in (read, filled))
        scaled, mean = op("Mul", total, graph.constant(_SUM_SCALE, np.float32)), op("Div", total, count)
        return graph.linear(
            op("Concat", scaled, mean, op("ReduceMax", read, axes=[1], keepdims=0), axis=1), self._out.value
        )


class ScorerNetwork:
    """One hidden layer beside a linear term. Where pairs have cells, their pooled columns feed the hidden layer too."""

    def __init__(self, sample: Inputs, hidden: int, decay: float, rng: np.random.Generator) -> None:
        self._first, self._direct = (
            _FirstLayer(sample.features, hidden, 1, decay, rng),
            _FirstLayer(sample.features, 1, 0, decay, rng),
        )
        self._second = zeros(hidden, 1, decay=decay)
        self._columns = None if sample.cells is None else _ColumnPool(sample.cells, hidden, decay, rng)
        self.params: list[Param] = [
            self._first.weights,
            self._first.bias,
            self._second,
            self._direct.weights,
            self._direct.bias,
        ]
        self.params += self._columns.params if self._columns else []

    def forward(self, inputs: Inputs) -> tuple[Floats, Finish]:
        (summed, finish_first), (direct, finish_direct) = (
            self._first.forward(inputs.features),
            self._direct.forward(inputs.features),
        )
        finishes = [finish_first]
        if self._columns and inputs.cells is not None and inputs.offsets is not None:
            pooled, finish_columns = self._columns.forward(inputs.cells, inputs.offsets)
            summed, finishes = summed + pooled, [finish_first, finish_columns]
        hidden, back_relu = relu(summed)
        outputs, back_second = linear(hidden, self._second)

        def finish(d_logits: Floats) -> None:
            d_hidden = back_relu(back_second(d_logits[:, None]))
            finish_direct(d_logits[:, None])
            for one in finishes:
                one(d_hidden)

        return (outputs + direct).ravel(), finish

    def export(self, graph: GraphBuilder, features: str, columns: Sequence[str]) -> str:
        summed = graph.linear(features, *self._first.folded())
        if self._columns:
            summed = graph.op("Add", summed, self._columns.export(graph, *columns))
        return graph.op(
            "Add",
            graph.linear(graph.op("Relu", summed), self._second.value),
            graph.linear(features, *self._direct.folded()),
        )


def export_mean(networks: Sequence[ScorerNetwork], fitted_to: Inputs) -> bytes:
    """Export the mean of several networks' logits, which is better calibrated than any of them.

    Each feature is held within the range that they were fitted to. Otherwise whatever they make of a list's length
    would go on growing, up to a million rows.
    """
    graph = GraphBuilder(np.float32)

    def within_range(values: str, seen: Floats) -> str:
        least, most = (graph.weights(bound(seen, axis=0).astype(np.float32)) for bound in (np.min, np.max))
        return graph.op("Min", graph.op("Max", values, least), most)

    features = within_range(graph.floats("features", "pairs", fitted_to.features.shape[1]), fitted_to.features)
    columns = []
    if fitted_to.cells is not None:
        cells = graph.floats("columns", "pairs", "width", fitted_to.cells.shape[1])
        filled = graph.op("Gather", cells, graph.constant([0]), axis=2)  # a column's first feature
        columns = [within_range(cells, fitted_to.cells), filled]
    return graph.serialise(graph.op("Mean", *(network.export(graph, features, columns) for network in networks)))


class Choices(NamedTuple):
    """Lists of pairs, in each of which any right pair will do. A pair that is judged alone is a list of one."""

    inputs: Inputs
    lists: Layout
    is_right: Bools
    weights: Floats  # one a list
    priors: Floats  # a logit for each pair, to which the network's is added


@dataclass
class ChoiceLoss:
    """A list with no right pair must choose "none of these".

    Lists are drawn in proportion to their weights, which differ a hundredfold, so a batch's number is only a quantile.
    """

    network: ScorerNetwork
    choices: Choices

    def __len__(self) -> int:
        return len(self.choices.lists)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        quantiles = (batch + rng.random(len(batch))) / len(self)
        lists, rows = self.choices.lists.select(self._cumulative.searchsorted(quantiles * self._cumulative[-1]))
        logits, finish = self.network.forward(self.choices.inputs.take(rows))
        odds, is_right = np.exp((logits + self.choices.priors[rows]).clip(-30, 30)), self.choices.is_right[rows]
        totals, right = (np.add.reduceat(values, lists.offsets[:-1]) for values in (odds, odds * is_right))
        right[right == 0] = 1
        finish(odds * (1 / (1 + totals[lists.phrases]) - is_right / right[lists.phrases]) / len(batch))
        return float(np.log((1 + totals) / right).mean())

    @cached_property
    def _cumulative(self) -> np.ndarray:
        return self.choices.weights.cumsum(dtype=float)
