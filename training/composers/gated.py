"""A weighted sum whose weights, and a correction to it, come from each word beside its head.

    h_i = relu(A e_i + B e_head(i) + role_i)        g_i = G h_i + (1, 0)
    p = sum_i g_i0 e_i + C [sum_i g_i1 e_i ; sum_i h_i]

`h` lets a head choose the sense of its dependent, which no matrix on the two vectors can.
Every word is handled at once, so a deep tree costs no more than a flat one.
"""

from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from phrasevec.arrays import Floats
from phrasevec.composers.gated import role_count, roles
from phrasevec.composers.keys import Inventory
from phrasevec.model.contents import ExportedComposer
from phrasevec.model.manifest import GatedSpec
from phrasevec.text.forest import Forest
from training.composers.base import Setup
from training.learning.layers import Backprop, embed, gather, linear, pool, relu
from training.learning.param import Param, gaussian, zeros
from training.onnx_graph import GraphBuilder


def new(setup: Setup) -> "GatedComposer":
    return GatedComposer(setup.dim, setup.inventory, setup.architecture.size or 128, setup.rng())


class GatedComposer:
    def __init__(self, dim: int, inventory: Inventory, hidden: int, rng: np.random.Generator) -> None:
        self._inventory = inventory
        self.roles = gaussian(rng, 0.1, role_count(inventory), hidden, rate_factor=3)
        self.head = gaussian(rng, 0.5, dim, hidden, rate_factor=3, decay=0.02)
        self.own = gaussian(rng, 0.5, dim, hidden, rate_factor=3, decay=0.02)
        self.gates = zeros(hidden, 2, rate_factor=0.5)
        self.gate_bias = Param(np.array([1, 0.3], np.float32))
        self.correction = zeros(hidden, dim, rate_factor=0.1, decay=0.1)
        self.mapped = zeros(dim, dim, rate_factor=0.5, decay=0.1)

    @classmethod
    def restore(cls, weights: list[Floats], inventory: Inventory) -> Self:
        """`weights` are those of an exported graph, which stores them in the order of `params`."""
        dim, hidden = weights[1].shape
        composer = cls(dim, inventory, hidden, np.random.default_rng(0))
        for param, value in zip(composer.params, weights, strict=True):
            param.value[...] = value
        return composer

    @property
    def params(self) -> list[Param]:
        return [self.roles, self.head, self.own, self.gates, self.gate_bias, self.correction, self.mapped]

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        phrases = forest.layout.phrases
        own, back_own = linear(vectors, self.own)
        offered, back_offer = linear(vectors, self.head)
        from_head, back_head = gather(offered, forest.heads)
        role, finish_role = embed(roles(forest, self._inventory), self.roles)
        hidden, back_relu = relu(own + from_head + role)
        gates, back_gates = linear(hidden, self.gates, self.gate_bias)
        plain, back_pool = pool(gates[:, :1] * vectors, phrases)
        mapped, back_mapped = linear(pool(gates[:, 1:] * vectors, phrases)[0], self.mapped)
        correction, back_correction = linear(pool(hidden, phrases)[0], self.correction)

        def backprop(d_outputs: Floats) -> Floats:
            d_plain, d_mapped = back_pool(d_outputs), back_pool(back_mapped(d_outputs))
            d_gates = np.stack([np.einsum("nd,nd->n", d_sum, vectors) for d_sum in (d_plain, d_mapped)], axis=1)
            d_inputs = back_relu(back_gates(d_gates) + back_pool(back_correction(d_outputs)))
            finish_role(d_inputs)
            d_vectors = gates[:, :1] * d_plain + gates[:, 1:] * d_mapped
            d_vectors += back_own(d_inputs) + back_offer(back_head(d_inputs))
            return d_vectors

        return plain + mapped + correction, backprop

    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer:
        dim, width = self.own.value.shape
        graph = GraphBuilder(precision)
        vectors, heads = graph.floats("vectors", "words", dim), graph.ints("heads", "words")
        role = graph.embed(graph.ints("roles", 3, "words"), 3, self.roles.value)
        phrases, count = graph.ints("phrases", "words", 1), graph.ints("count", 1)
        from_head = graph.op("Gather", graph.linear(vectors, self.head.value), heads)
        hidden = graph.op("Relu", graph.op("Sum", graph.linear(vectors, self.own.value), from_head, role))
        gates = graph.ops("Split", 2, graph.linear(hidden, self.gates.value, self.gate_bias.value), axis=1)
        plain, second = (graph.pool(graph.op("Mul", vectors, gate), dim, phrases, count) for gate in gates)
        correction = graph.linear(graph.pool(hidden, width, phrases, count), self.correction.value)
        composed = graph.op("Sum", plain, graph.linear(second, self.mapped.value), correction)
        return ExportedComposer(GatedSpec(), graph.serialise(composed), np.empty(0, np.int64))
