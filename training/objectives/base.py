"""What every objective has, and the kinds of example that objectives learn from."""

from abc import ABC, abstractmethod
from collections.abc import Sized
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.corpus.windows import Windows
from training.learning.param import Param
from training.settings import Section

E = TypeVar("E", bound=Sized)


@dataclass(frozen=True)
class Targets:
    """Phrases, each with the unit vector that it should get."""

    phrases: Forest
    vectors: Floats
    counts: Floats  # how often each was seen
    reversible: Ints  # the rows whose words make no sense in reverse

    def __len__(self) -> int:
        return len(self.phrases)


@dataclass(frozen=True)
class Contexts:
    windows: Windows
    counts: Ints  # of each word in the corpus
    outputs: Floats | None  # where skip-gram left them
    negatives: int

    @property
    def phrases(self) -> Forest:
        return self.windows.phrases

    def __len__(self) -> int:
        return len(self.phrases)


@dataclass(frozen=True)
class PhrasePairs:
    phrases: Forest
    pairs: Ints  # the last axis holds two rows of `phrases`
    labels: Floats  # one for each pair, if the objective needs any
    rivals: Ints  # the rows of the commonest words, which serve as wrong answers

    def __len__(self) -> int:
        return len(self.pairs)


class LossSettings(Section):
    temperature: PositiveFloat | None = None  # each objective has its own default
    cosine: bool = True  # as the service scores; the paper scores by dot product
    most_alike: float = 0.94  # for `swaps`: the cosine above which a phrase is too like its swapped form
    pull: NonNegativeFloat = 0  # for `paraphrases`: the weight of 1 - cosine, as rank alone lets a pair drift apart


@dataclass
class Loss(ABC, Generic[E]):
    encode: Encoder
    examples: E
    settings: LossSettings = field(default_factory=LossSettings)
    params: list[Param] = field(default_factory=list)  # weights of its own; an earlier step may hand them on

    default_temperature: ClassVar[float] = 0.1

    def __post_init__(self) -> None:
        self.temperature = self.settings.temperature or self.default_temperature
        self.params = self.params or self.new_params()

    def new_params(self) -> list[Param]:
        return []

    def __len__(self) -> int:
        return len(self.examples)

    @abstractmethod
    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        """The mean loss of some examples. Its gradient is left on the weights."""
