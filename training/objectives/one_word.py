"""A phrase should pick the one word that means it out of the common words, its own among them."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Ints, unit
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import cross_entropy, normalise

_COMMON_WORDS = 10_000
_SAMPLED_RIVALS = 1000


@dataclass
class OneWord:
    encode: Encoder
    phrases: Forest
    answers: Ints  # a word id for each phrase
    weight: float = 1.0
    temperature: float = 0.05
    share: float = 0.25  # of each batch: there are few examples, and they are soon learned by heart

    def __len__(self) -> int:
        return len(self.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        batch = batch[: max(1, round(self.share * len(batch)))]
        phrases, table = self.phrases.select(batch), self.encode.words.value
        sampled = rng.integers(min(_COMMON_WORDS, len(table)), size=_SAMPLED_RIVALS)
        words, places = np.unique(np.concatenate([self.answers[batch], phrases.words, sampled]), return_inverse=True)
        composed, finish = self.encode(phrases)
        directions, back_normalise = normalise(composed)
        choices = unit(table[words]) / self.temperature  # held still: only the phrase moves
        loss, d_scores = cross_entropy(directions @ choices.T, places[: len(batch)])
        scale = self.weight / len(batch)
        finish(back_normalise(scale * d_scores @ choices))
        return scale * loss
