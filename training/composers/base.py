"""What every composer offers, what a new one is made from, and how one is joined to the word table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import DTypeLike
from pydantic import NonNegativeInt, PositiveInt, field_validator

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.features import FCT_TEMPLATES
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.errors import excerpt
from phrasevec.model.contents import ExportedComposer
from phrasevec.text.forest import Forest
from training.learning.layers import Backprop, Finish
from training.learning.param import Param
from training.settings import Section

_SURVEYED = 200_000  # phrases of each kind of example


class Composer(Protocol):
    @property
    def params(self) -> list[Param]: ...

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        """From a vector for each word to a vector for each phrase."""


@runtime_checkable
class Servable(Composer, Protocol):
    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer: ...


class Architecture(Section):
    """The keys of a recipe that shape a new composer."""

    # The plain sum; half of it, which is as long as a word; or, for a matrix, the thesis's noise.
    start: Literal["sum", "half", "thesis"] = "sum"
    size: PositiveInt | None = None  # the most matrices, features, words or hidden units
    templates: list[str] = list(FCT_TEMPLATES)
    blocks: PositiveInt = 1  # for `gated`: how many blocks of dimensions get a weight of their own
    full_matrix: bool = True  # and whether a second weighted sum passes through a matrix
    seed: NonNegativeInt = 0

    @field_validator("templates")
    @classmethod
    def _known(cls, templates: list[str]) -> list[str]:
        if unknown := [template for template in templates if template not in FCT_TEMPLATES]:
            raise ValueError(f"no template {excerpt(unknown[0])}; choose from {', '.join(FCT_TEMPLATES)}")
        return templates


@dataclass(frozen=True)
class Setup:
    architecture: Architecture
    dim: int
    inventory: Inventory
    examples: Sequence[Forest]  # the phrases that it will be fitted to

    @property
    def first_weight(self) -> float:
        """Of each word, before any training."""
        return 0.5 if self.architecture.start == "half" else 1.0

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.architecture.seed)

    def frequent_keys(self, keys_of: Callable[[Forest], Ints], *, most: int, least_count: int) -> KeyTable:
        """The keys that earn weights of their own. The recipe's `size` overrules `most`."""
        samples = (forest.select(np.arange(0, len(forest), len(forest) // _SURVEYED + 1)) for forest in self.examples)
        counts = np.bincount(np.concatenate([np.empty(0, np.int64), *map(keys_of, samples)]))
        ranked = np.argsort(-counts, kind="stable")[: self.architecture.size or most]
        return KeyTable(np.sort(ranked[counts[ranked] >= least_count]))


class Frozen:
    """A composer that passes gradients on to the words, and keeps none."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self.params: list[Param] = []

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        for param in self._composer.params:
            param.take_gradient()
        return self._composer.forward(forest, vectors)


@dataclass(frozen=True)
class Encoder:
    """Phrases to vectors, as the service does it: a lone word is its own row."""

    composer: Composer
    words: Param
    tune_words: bool
    loss_weight: float = 1.0  # multiplies every gradient that comes back through it

    def __call__(self, forest: Forest) -> tuple[Floats, Finish]:
        vectors = self.words.value[forest.words]
        outputs = vectors[forest.layout.offsets[:-1]]
        phrases = np.flatnonzero(forest.layout.lengths > 1)
        in_phrase = forest.layout.lengths[forest.layout.phrases] > 1
        if len(phrases):
            outputs[phrases], back_compose = self.composer.forward(forest.select(phrases), vectors[in_phrase])

        def finish(d_outputs: Floats) -> None:
            d_outputs = d_outputs * self.loss_weight
            d_vectors = d_outputs[forest.layout.phrases]
            if len(phrases):
                d_vectors[in_phrase] = back_compose(d_outputs[phrases])
            if self.tune_words:
                self.words.add_rows(forest.words, d_vectors)

        return outputs, finish
