"""FCT's supervised objectives. Each is a softmax, or a logistic, over e_p . e_c / temperature."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import Finish, cross_entropy, gather, normalise
from training.learning.param import Param
from training.objectives.language_model import softplus

_SAMPLED_RIVALS = 500
_NEVER = -1e9


@dataclass
class Scorer:
    """Vectors whose dot products are the scores."""

    encode: Encoder
    phrases: Forest
    temperature: float
    cosine: bool  # the paper takes plain dot products

    def vectors(self, rows: Ints) -> tuple[Floats, Finish]:
        composed, finish = self.encode(self.phrases.select(rows))
        directions, back_normalise = normalise(composed) if self.cosine else (composed, lambda d: d)
        scale = self.temperature**-0.5
        return scale * directions, lambda d_vectors: finish(back_normalise(scale * d_vectors))

    def pairs(self, pairs: Ints) -> tuple[Floats, Finish]:
        """A score for each row of two phrases."""
        rows, places = np.unique(pairs, return_inverse=True)
        vectors, finish = self.vectors(rows)
        sides, back_gather = gather(vectors, places.reshape(-1, 2))
        scores = np.einsum("nd,nd->n", sides[:, 0], sides[:, 1])
        return scores, lambda d_scores: finish(back_gather(d_scores.reshape(-1, 1, 1) * sides[:, ::-1]))


@dataclass
class Ranking:
    """A phrase should pick its paraphrase from the batch's others, and from a sample of the rivals."""

    scorer: Scorer
    pairs: Ints  # two phrases a row
    rivals: Ints

    def __len__(self) -> int:
        return len(self.pairs)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        asked, answers = self.pairs[batch].T
        sampled = rng.choice(self.rivals, min(_SAMPLED_RIVALS, len(self.rivals)), replace=False)
        candidates, places = np.unique(np.concatenate([answers, sampled]), return_inverse=True)
        vectors, finish = self.scorer.vectors(np.concatenate([asked, candidates]))
        queries, choices = np.split(vectors, [len(batch)])
        scores = queries @ choices.T
        scores[asked[:, None] == candidates] = _NEVER  # a phrase is no rival to its own paraphrase
        loss, d_scores = cross_entropy(scores, places[: len(batch)])
        finish(np.concatenate([d_scores @ choices, d_scores.T @ queries]) / len(batch))
        return loss / len(batch)


@dataclass
class Binary:
    """Whether two phrases are alike. A label may lie anywhere from 0 to 1."""

    scorer: Scorer
    pairs: Ints
    labels: Floats
    threshold: Param

    def __len__(self) -> int:
        return len(self.pairs)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        scores, finish = self.scorer.pairs(self.pairs[batch])
        margins, labels = scores - self.threshold.value, self.labels[batch]
        d_margins = (expit(margins) - labels) / len(batch)
        self.threshold.add(-d_margins.sum(keepdims=True))
        finish(d_margins)
        return float((softplus(margins) - labels * margins).mean())


@dataclass
class MultipleChoice:
    """Of a question's pairs of phrases, the first should score highest."""

    scorer: Scorer
    questions: Ints  # question, choice, side; padded with -1

    def __len__(self) -> int:
        return len(self.questions)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        questions = self.questions[batch]
        offered = questions[..., 0] >= 0
        found, finish = self.scorer.pairs(questions[offered])
        scores = np.full(offered.shape, _NEVER, found.dtype)
        scores[offered] = found
        loss, d_scores = cross_entropy(scores, np.zeros(len(batch), np.int64))
        finish(d_scores[offered] / np.float32(len(batch)))
        return loss / len(batch)
