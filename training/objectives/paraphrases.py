"""Each phrase should pick its paraphrase out of the batch, and the other way round."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import cross_entropy, normalise


@dataclass
class Paraphrases:
    encode: Encoder
    phrases: Forest
    pairs: Ints  # two phrases a row
    weight: float = 1.0
    temperature: float = 0.07
    pull: float = 0.0  # the weight of 1 - cosine: rank alone can be won while a pair drifts apart

    def __len__(self) -> int:
        return len(self.pairs)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.phrases.select(self.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        left, right = np.split(directions, 2)
        scores = left @ right.T / self.temperature
        answers = np.arange(len(batch))
        (row_loss, d_rows), (column_loss, d_columns) = cross_entropy(scores, answers), cross_entropy(scores.T, answers)
        scale = self.weight / (2 * len(batch))
        d_scores = (d_rows + d_columns.T) * (scale / self.temperature)
        pull = self.pull / len(batch)
        finish(back_normalise(np.concatenate([d_scores @ right - pull * right, d_scores.T @ left - pull * left])))
        return scale * (row_loss + column_loss) + self.pull - pull * float(np.vdot(left, right))
