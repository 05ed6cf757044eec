"""The phrase parser's network and its loss.

Residual window-3 layers encode each word. From that come its tag, its height, a score for every
other word as its head (bilinear, plus a bias for the distance), and the relation to the head it takes.
"""

from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from phrasevec.text.parser import TABLE_ROWS
from training.learning.layers import Finish, cross_entropy, embed, gather, linear, relu
from training.learning.param import Param, gaussian, zeros

REACH = 4  # greater distances share one bias
NEVER = -1e9


class Readings(NamedTuple):
    """The widths of what is read from each word's encoding, in one product."""

    tag: int
    height: int
    seeks: int
    offers: int
    distance: int
    as_dependent: int
    as_head: int


class ParserNetwork:
    def __init__(self, dim: int, tags: int, relations: int, width: int, depth: int, rng: np.random.Generator) -> None:
        self.readings = Readings(tags, 1, rank := width // 2, rank, 2 * REACH + 1, width, width)
        self.projection = gaussian(rng, 0.3, dim, width, rate_factor=2)
        self.embeddings = gaussian(rng, 0.05, TABLE_ROWS, width)
        self.layers = [(gaussian(rng, (3 * width) ** -0.5, 3 * width, width), zeros(width)) for _ in range(depth)]
        self.reader = gaussian(rng, 0.5 * width**-0.5, width, sum(self.readings)), zeros(sum(self.readings))
        self.sides = zeros(3, width)
        self.labeller = gaussian(rng, width**-0.5, width, relations), zeros(relations)

    @property
    def params(self) -> list[Param]:
        layers = [param for layer in self.layers for param in layer]
        return [self.projection, self.embeddings, *layers, *self.reader, self.sides, *self.labeller]

    def loss(self, gold: Forest, vectors: Floats, inputs: dict[str, Ints]) -> float:
        """The mean loss of a word. Its gradient is left on the weights."""
        read, finish = self.read(vectors, inputs)
        tag, height, seeks, offers, distance, as_dependent, as_head = read
        tag_loss, d_tag = cross_entropy(tag, gold.tags)
        height_loss, d_height = _height_loss(gold, height, inputs["candidates"])
        arc_loss, *d_arcs = _arc_loss(gold, seeks, offers, distance, inputs["candidates"])
        label_loss, *d_labels = self._label_loss(gold, as_dependent, as_head)
        finish(np.hstack([d_tag, d_height, *d_arcs, *d_labels]) / len(vectors))
        return (tag_loss + height_loss + arc_loss + label_loss) / len(vectors)

    def read(self, vectors: Floats, inputs: dict[str, Ints]) -> tuple[list[Floats], Finish]:
        window = np.stack([inputs["previous"], np.arange(len(vectors)), inputs["following"]], axis=1)
        projected, back_projection = linear(vectors, self.projection)
        embedded, finish_embedding = embed(inputs["features"], self.embeddings)
        state = projected + embedded
        tape = []
        for weights, bias in self.layers:
            around, back_window = gather(state, window)
            mixed, back_mix = linear(around.reshape(len(state), -1), weights, bias)
            change, back_relu = relu(mixed)
            state = state + change
            tape.append((back_window, back_mix, back_relu))
        read, back_read = linear(state, *self.reader)

        def finish(d_read: Floats) -> None:
            d_state = back_read(d_read)
            for back_window, back_mix, back_relu in reversed(tape):
                d_state = d_state + back_window(back_mix(back_relu(d_state)))
            back_projection(d_state)
            finish_embedding(d_state)

        return np.split(read, np.cumsum(self.readings)[:-1], axis=1), finish

    def _label_loss(self, gold: Forest, as_dependent: Floats, as_head: Floats) -> tuple[float, Floats, Floats]:
        from_head, back_head = gather(as_head, gold.heads)
        side, finish_side = embed(gold.sides[None], self.sides)
        hidden, back_relu = relu(as_dependent + from_head + side)
        scores, back_scores = linear(hidden, *self.labeller)
        loss, d_scores = cross_entropy(scores, gold.relations)
        d_inputs = back_relu(back_scores(d_scores / np.float32(len(scores))))
        finish_side(d_inputs)
        return loss, d_inputs * len(scores), back_head(d_inputs) * len(scores)


def _height_loss(gold: Forest, height: Floats, candidates: Ints) -> tuple[float, Floats]:
    """A head should stand above its dependent, and the root above the whole phrase."""
    pairs, back_pairs = gather(height, np.stack([gold.heads, gold.layout.indices], axis=1))
    pair_loss, d_pairs = cross_entropy(pairs[..., 0], np.zeros_like(gold.heads))
    roots = gold.roots
    rivals, back_rivals = gather(height, candidates[roots])
    padding = np.arange(candidates.shape[1]) >= gold.layout.lengths[:, None]
    root_loss, d_rivals = cross_entropy(np.where(padding, NEVER, rivals[..., 0]), gold.layout.positions[roots])
    return pair_loss + root_loss, back_pairs(d_pairs) + back_rivals(d_rivals)


def _arc_loss(
    gold: Forest, seeks: Floats, offers: Floats, distance: Floats, candidates: Ints
) -> tuple[float, Floats, Floats, Floats]:
    own = gold.layout.indices[:, None]
    offered, back_offers = gather(offers, candidates)
    gaps = own * distance.shape[1] + (candidates - own).clip(-REACH, REACH) + REACH
    bias, back_bias = gather(distance.reshape(-1, 1), gaps)
    scores = np.where(candidates == own, NEVER, np.einsum("nr,ncr->nc", seeks, offered) + bias[..., 0])
    attached = gold.heads != gold.layout.indices
    d_scores = np.zeros_like(scores)
    loss, d_scores[attached] = cross_entropy(scores[attached], (gold.heads - gold.layout.starts)[attached])
    d_seeks = np.einsum("nc,ncr->nr", d_scores, offered)
    return loss, d_seeks, back_offers(d_scores[..., None] * seeks[:, None]), back_bias(d_scores).reshape(distance.shape)
