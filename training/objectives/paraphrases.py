"""Each phrase should pick its paraphrase out of the batch, and the other way round."""

import numpy as np

from phrasevec.arrays import Ints
from training.learning.layers import cross_entropy, normalise
from training.objectives.base import Loss, PhrasePairs


class Paraphrases(Loss[PhrasePairs]):
    default_temperature = 0.07

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.examples.phrases.select(self.examples.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        left, right = np.split(directions, 2)
        scores = left @ right.T / self.temperature
        answers = np.arange(len(batch))
        (row_loss, d_rows), (column_loss, d_columns) = cross_entropy(scores, answers), cross_entropy(scores.T, answers)
        d_scores = (d_rows + d_columns.T) / (2 * len(batch) * self.temperature)
        pull = self.settings.pull / len(batch)
        finish(back_normalise(np.concatenate([d_scores @ right - pull * right, d_scores.T @ left - pull * left])))
        return (row_loss + column_loss) / (2 * len(batch)) + self.settings.pull - pull * float(np.vdot(left, right))
