"""Each phrase should pick its paraphrase out of the batch, and the other way round."""

import numpy as np

from phrasevec.arrays import Ints
from training.learning.layers import cross_entropy
from training.objectives.pairs import PairLoss


class Paraphrases(PairLoss):
    default_temperature = 0.07

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        vectors, finish = self.vectors(self.examples.pairs[batch].T.ravel())
        left, right = np.split(vectors, 2)
        scores, answers = left @ right.T, np.arange(len(batch))
        (row_loss, d_rows), (column_loss, d_columns) = cross_entropy(scores, answers), cross_entropy(scores.T, answers)
        pull = self.settings.pull * self.temperature
        d_scores = ((d_rows + d_columns.T) / 2 - pull * np.eye(len(batch), dtype=scores.dtype)) / len(batch)
        finish(np.concatenate([d_scores @ right, d_scores.T @ left]))
        return self.settings.pull + ((row_loss + column_loss) / 2 - pull * float(scores.trace())) / len(batch)
