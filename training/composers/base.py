"""What every composer offers, and how one is joined to the word table."""

from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import DTypeLike

from phrasevec.arrays import Floats
from phrasevec.model.contents import ExportedComposer
from phrasevec.text.forest import Forest
from training.learning.layers import Backprop, Finish
from training.learning.param import Param


class Composer(Protocol):
    @property
    def params(self) -> list[Param]: ...

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        """From a vector for each word to a vector for each phrase."""


@runtime_checkable
class Servable(Composer, Protocol):
    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer: ...


class Encoder:
    """Phrases to vectors, as the service does it: a lone word is its own row."""

    def __init__(self, composer: Composer, words: Param, *, tune_words: bool) -> None:
        self.composer = composer
        self.words = words
        self._tune_words = tune_words

    @property
    def params(self) -> list[Param]:
        return self.composer.params + [self.words] * self._tune_words

    def __call__(self, forest: Forest) -> tuple[Floats, Finish]:
        vectors = self.words.value[forest.words]
        outputs = vectors[forest.layout.offsets[:-1]]
        phrases = np.flatnonzero(forest.layout.lengths > 1)
        in_phrase = forest.layout.lengths[forest.layout.phrases] > 1
        if len(phrases):
            outputs[phrases], back_compose = self.composer.forward(forest.select(phrases), vectors[in_phrase])

        def finish(d_outputs: Floats) -> None:
            d_vectors = d_outputs[forest.layout.phrases]
            if len(phrases):
                d_vectors[in_phrase] = back_compose(d_outputs[phrases])
            if self._tune_words:
                self.words.add_rows(forest.words, d_vectors)

        return outputs, finish
