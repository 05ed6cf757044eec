"""A phrase should be nearer to its meaning than the same words in reverse are."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import normalise


@dataclass
class WordOrder:
    encode: Encoder
    phrases: Forest
    pairs: Ints  # a phrase, and its reverse
    meanings: Floats  # a unit vector for each pair
    weight: float = 1.0
    temperature: float = 0.03
    share: float = 0.5  # of each batch, as every example is two phrases

    def __len__(self) -> int:
        return len(self.pairs)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        batch = batch[: max(1, round(self.share * len(batch)))]
        composed, finish = self.encode(self.phrases.select(self.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        forwards, backwards = np.split(directions, 2)
        meanings = self.meanings[batch] / self.temperature
        leads = np.einsum("nd,nd->n", forwards - backwards, meanings)
        scale = self.weight / len(batch)
        d_backwards = scale * expit(-leads)[:, None] * meanings
        finish(back_normalise(np.concatenate([-d_backwards, d_backwards])))
        return scale * float(np.logaddexp(0, -leads).sum())
