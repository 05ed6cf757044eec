"""How a phrase was read, and how much each word counts."""

from collections.abc import Sequence

import numpy as np
from typing_extensions import TypedDict

from service.arrays import Floats, unit
from service.embedder import Embedder, batches
from service.text.phrase import Phrase


class ExplainedToken(TypedDict):
    text: str
    pos: str
    head: int
    relation: str
    weight: float


def shortened(phrase: Phrase) -> list[Phrase]:
    """The phrase, then the phrase without each of its words."""
    length = len(phrase.words)
    return [phrase, *(phrase.without(word) for word in range(length) if length > 1)]


def explain(embedder: Embedder, phrases: Sequence[Phrase], vectors: Floats) -> list[list[ExplainedToken]]:
    """`vectors` holds those of `shortened` for each phrase in turn."""
    directions = unit(vectors)
    explained = []
    for part in batches(phrases):
        forest = embedder.analyse(phrases[part]).forest
        heads = np.where(forest.sides == 2, 0, forest.heads - forest.layout.starts + 1).tolist()
        for phrase, start in zip(phrases[part], forest.layout.offsets.tolist(), strict=False):
            length = len(phrase.words)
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
