"""A model as the service runs it, in the shapes that scoring needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.embedder import Embedder, compose_analysis
from phrasevec.errors import UserError, excerpt
from phrasevec.text.batch import Batch
from phrasevec.text.phrase import Phrase
from training.composers.base import Composer
from training.corpus.forests import parse_phrases
from training.evaluation.figures import Figure, mean
from training.evaluation.published_parses import mitchell_lapata_parses
from training.evaluation.similarity import VectorSimilarity


@dataclass(frozen=True)
class Scoring:
    """By default, as the service scores: the cosine of raw text."""

    cosine: bool = True
    parses: Mapping[str, Phrase] = field(default_factory=dict)  # by text; these overrule the parser

    def served(self, embedder: Embedder, composer: str | None = None) -> VectorSimilarity:
        return VectorSimilarity(lambda texts: embedder.compose(self._batch(embedder, texts), composer), self.cosine)

    def unserved(self, embedder: Embedder, composer: Composer) -> VectorSimilarity:
        """A composer with no ONNX form, on the served model's words and parses."""

        def encode(texts: list[str]) -> Floats:
            batch = self._batch(embedder, texts)
            parts = (embedder.analyse(batch[part]) for part in batch.slices())
            return np.concatenate([compose_analysis(lambda *given: composer.forward(*given)[0], one) for one in parts])

        return VectorSimilarity(encode, self.cosine)

    def _batch(self, embedder: Embedder, texts: list[str]) -> Batch:
        batch = embedder.batch([self.parses.get(text, text) for text in texts])
        if 0 in batch.lengths:
            empty = excerpt(texts[batch.lengths.index(0)])
            raise UserError(f"cannot score the phrase {empty}, which has no words; remove its row")
        return batch


def in_vocabulary(embedder: Embedder) -> Callable[[str], bool]:
    return cache(lambda text: all(word in embedder.vocabulary for word in embedder.tokenise([text])[0]))


def parser_accuracy(embedder: Embedder, folder: Path) -> Figure:
    """How many of Mitchell and Lapata's phrases get the head and the relation of their type, from raw text."""
    parses = mitchell_lapata_parses(folder)
    gold = parse_phrases(embedder, list(parses.values()))
    found = parse_phrases(embedder, [Phrase(phrase.words) for phrase in parses.values()])
    right = (found.heads == gold.heads) & (found.relations == gold.relations)
    return Figure([(text,) for text in parses], mean(right[gold.sides < 2]))
