"""FCT's supervised objectives. Each is a softmax, or a logistic, over e_p . e_c / temperature."""

from abc import ABC
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from phrasevec.arrays import Floats, Ints
from training.learning.layers import Finish, cross_entropy, gather, normalise, softplus
from training.learning.param import Param
from training.objectives.base import Loss, PhrasePairs

_SAMPLED_RIVALS = 500
_NEVER = -1e9


class _Task(Loss[PhrasePairs], ABC):
    def _vectors(self, rows: Ints) -> tuple[Floats, Finish]:
        """Vectors whose dot products are the scores."""
        composed, finish = self.encode(self.examples.phrases.select(rows))
        directions, back_normalise = normalise(composed) if self.settings.cosine else (composed, lambda d: d)
        scale = self.temperature**-0.5
        return scale * directions, lambda d_vectors: finish(back_normalise(scale * d_vectors))

    def _pair_scores(self, pairs: Ints) -> tuple[Floats, Finish]:
        rows, places = np.unique(pairs, return_inverse=True)
        vectors, finish = self._vectors(rows)
        sides, back_gather = gather(vectors, places.reshape(-1, 2))
        scores = np.einsum("nd,nd->n", sides[:, 0], sides[:, 1])
        return scores, lambda d_scores: finish(back_gather(d_scores.reshape(-1, 1, 1) * sides[:, ::-1]))

    def _candidate_scores(self, asked: Ints, candidates: Ints) -> tuple[Floats, Finish]:
        vectors, finish = self._vectors(np.concatenate([asked, candidates]))
        queries, choices = np.split(vectors, [len(asked)])
        scores = queries @ choices.T
        scores[asked[:, None] == candidates] = _NEVER  # a phrase is no rival to its own paraphrase
        return scores, lambda d_scores: finish(np.concatenate([d_scores @ choices, d_scores.T @ queries]))


class Ranking(_Task):
    """A phrase should pick its paraphrase from the batch's others, and from a sample of the rivals."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        (asked, answers), rivals = self.examples.pairs[batch].T, self.examples.rivals
        sampled = rng.choice(rivals, min(_SAMPLED_RIVALS, len(rivals)), replace=False)
        candidates, places = np.unique(np.concatenate([answers, sampled]), return_inverse=True)
        scores, finish = self._candidate_scores(asked, candidates)
        loss, d_scores = cross_entropy(scores, places[: len(batch)])
        finish(d_scores / np.float32(len(batch)))
        return loss / len(batch)


class MultiLabelSoftmax(_Task):
    """The paper's objective: -sum_i y_i log P(i | phrase), over all rivals and answers. An example is a phrase."""

    @cached_property
    def _table(self) -> tuple[Ints, Ints, csr_array]:
        """The distinct phrases, the candidates, and which candidates are right for each phrase."""
        asked, answers = np.unique(self.examples.pairs, axis=0).T
        phrases, candidates = np.unique(asked), np.union1d(answers, self.examples.rivals)
        cells = phrases.searchsorted(asked), candidates.searchsorted(answers)
        return phrases, candidates, csr_array((np.ones(len(asked), np.float32), cells), (len(phrases), len(candidates)))

    def __len__(self) -> int:
        return len(self._table[0])

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        phrases, candidates, right = self._table
        scores, finish = self._candidate_scores(phrases[batch], candidates)
        labels = right[batch].toarray().astype(scores.dtype)
        labels /= labels.sum()
        log_chances = log_softmax(scores, axis=1)
        finish(labels.sum(axis=1, keepdims=True) * np.exp(log_chances) - labels)
        return -float(np.vdot(labels, log_chances))


class Binary(_Task):
    """Whether two phrases are alike. A label may lie anywhere from 0 to 1."""

    def new_params(self) -> list[Param]:
        """The threshold, which starts at the median score."""
        scores, _ = self._pair_scores(self.examples.pairs[:: len(self) // 2000 + 1])
        return [Param(np.median(scores, keepdims=True), rate_factor=10)]

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        (threshold,) = self.params
        scores, finish = self._pair_scores(self.examples.pairs[batch])
        margins, labels = scores - threshold.value, self.examples.labels[batch]
        d_margins = (expit(margins) - labels) / len(batch)
        threshold.add(-d_margins.sum(keepdims=True))
        finish(d_margins)
        return float((softplus(margins) - labels * margins).mean())


class MultipleChoice(_Task):
    """Of a question's pairs of phrases, the first should score highest. Questions are padded with -1."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        questions = self.examples.pairs[batch]
        offered = questions[..., 0] >= 0
        found, finish = self._pair_scores(questions[offered])
        scores = np.full(offered.shape, _NEVER, found.dtype)
        scores[offered] = found
        loss, d_scores = cross_entropy(scores, np.zeros(len(batch), np.int64))
        finish(d_scores[offered] / np.float32(len(batch)))
        return loss / len(batch)
