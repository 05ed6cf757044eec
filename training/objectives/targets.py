"""1 - cosine between a composed phrase and a given vector."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import normalise


@dataclass
class CosineToTargets:
    encode: Encoder
    phrases: Forest
    targets: Floats  # unit vectors
    weight: float = 1.0

    def __len__(self) -> int:
        return len(self.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.phrases.select(batch))
        directions, back_normalise = normalise(composed)
        scale = self.weight / len(batch)
        finish(back_normalise(-scale * self.targets[batch]))
        return self.weight - scale * float(np.vdot(directions, self.targets[batch]))
