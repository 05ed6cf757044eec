"""The autoencoder's loss: a linear decoder should get two words back from their phrase (Socher et al. 2011)."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import linear, normalise
from training.learning.param import Param


@dataclass
class Reconstruction:
    encode: Encoder  # its words must be frozen, or they would all move to one point
    phrases: Forest  # of two words each
    decoder: Param
    bias: Param

    def __len__(self) -> int:
        return len(self.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        phrases = self.phrases.select(batch)
        composed, finish = self.encode(phrases)
        directions, back_normalise = normalise(composed)
        decoded, back_decode = linear(directions, self.decoder, self.bias)
        errors = decoded - self.encode.words.value[phrases.words].reshape(decoded.shape)
        finish(back_normalise(back_decode(errors / len(batch))))
        return float(np.vdot(errors, errors)) / (2 * len(batch))
