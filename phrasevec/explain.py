"""How a phrase was read, and how much each word counts."""

from typing import TypeAlias

import numpy as np
from typing_extensions import TypedDict

from phrasevec.arrays import Floats, unit
from phrasevec.embedder import Embedder
from phrasevec.text.batch import Batch

EXPLAINED_WORDS = 128  # at once: a phrase's ablations have the square of its words


class ExplainedToken(TypedDict):
    """A word or a term as it was read, its place in the parse, and its share of the vector.

    `head` counts from 1, and is 0 for the root.
    """

    text: str
    pos: str
    head: int
    relation: str
    weight: float


Explanation: TypeAlias = list[ExplainedToken]


def explain(embedder: Embedder, batch: Batch, composer: str | None) -> list[Explanation]:
    parts = (batch[part] for part in batch.slices(EXPLAINED_WORDS))
    return [
        explanation
        for part in parts
        for explanation in explanations(embedder, part, embedder.compose(ablations(embedder, part), composer))
    ]


def ablations(embedder: Embedder, batch: Batch) -> Batch:
    """For each phrase in turn: the phrase, then the phrase without each of its words."""
    variants = []
    for phrase, length in zip(batch, batch.lengths, strict=True):
        variants += [phrase, *(phrase.without(word) for word in range(length) if length > 1)]
    return embedder.batch(variants)


def explanations(embedder: Embedder, batch: Batch, ablated: Floats) -> list[Explanation]:
    """For one slice of a batch, given the vectors of its `ablations`."""
    directions, forest = unit(ablated), embedder.analyse(batch).forest
    heads = np.where(forest.sides == 2, 0, forest.heads - forest.layout.starts + 1).tolist()
    explained = []
    for phrase, start, length in zip(batch, batch.offsets, batch.lengths, strict=False):
        span = slice(start, start + length)
        variants, directions = np.split(directions, [length + (length > 1)])
        moves = np.linalg.norm(variants[-length:] - variants[0], axis=1).astype(float) + 1e-12
        tags = phrase.tags or [embedder.tags.names[tag] for tag in forest.tags[span]]
        relations = (
            phrase.arcs.relations if phrase.arcs else [embedder.relations.names[r] for r in forest.relations[span]]
        )
        columns = zip(phrase.words, tags, heads[span], relations, (moves / moves.sum()).tolist(), strict=True)
        explained.append(
            [
                ExplainedToken(text=text, pos=pos, head=head, relation=relation, weight=weight)
                for text, pos, head, relation, weight in columns
            ]
        )
    return explained
