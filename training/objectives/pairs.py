"""What the objectives that compare phrases share. A score is e_p . e_c / temperature, or the same of the cosine."""

from abc import ABC

import numpy as np

from phrasevec.arrays import Floats, Ints
from training.learning.layers import Finish, gather, normalise
from training.objectives.base import Loss, PhrasePairs

NEVER = -1e9


class PairLoss(Loss[PhrasePairs], ABC):
    def vectors(self, rows: Ints) -> tuple[Floats, Finish]:
        """Vectors whose dot products are the scores."""
        composed, finish = self.encode(self.examples.phrases.select(rows))
        directions, back_normalise = normalise(composed) if self.settings.cosine else (composed, lambda d: d)
        scale = self.temperature**-0.5
        return scale * directions, lambda d_vectors: finish(back_normalise(scale * d_vectors))

    def pair_scores(self, pairs: Ints) -> tuple[Floats, Finish]:
        rows, places = np.unique(pairs, return_inverse=True)
        vectors, finish = self.vectors(rows)
        sides, back_gather = gather(vectors, places.reshape(-1, 2))
        scores = np.einsum("nd,nd->n", sides[:, 0], sides[:, 1])
        return scores, lambda d_scores: finish(back_gather(d_scores.reshape(-1, 1, 1) * sides[:, ::-1]))

    def candidate_scores(self, asked: Ints, candidates: Ints) -> tuple[Floats, Finish]:
        vectors, finish = self.vectors(np.concatenate([asked, candidates]))
        queries, choices = np.split(vectors, [len(asked)])
        scores = queries @ choices.T
        scores[asked[:, None] == candidates] = NEVER  # a phrase is no rival to its own paraphrase
        return scores, lambda d_scores: finish(np.concatenate([d_scores @ choices, d_scores.T @ queries]))
