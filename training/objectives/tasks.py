"""FCT's supervised objectives."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from phrasevec.arrays import Ints
from training.learning.layers import cross_entropy, softplus
from training.learning.param import Param
from training.objectives.pairs import NEVER, PairLoss

_SAMPLED_RIVALS = 500


class Ranking(PairLoss):
    """A phrase should pick its paraphrase from the batch's others, and from a sample of the rivals."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        (asked, answers), rivals = self.examples.pairs[batch].T, self.examples.rivals
        sampled = rng.choice(rivals, min(_SAMPLED_RIVALS, len(rivals)), replace=False)
        candidates, places = np.unique(np.concatenate([answers, sampled]), return_inverse=True)
        scores, finish = self.candidate_scores(asked, candidates)
        loss, d_scores = cross_entropy(scores, places[: len(batch)])
        finish(d_scores / np.float32(len(batch)))
        return loss / len(batch)


class MultiLabelSoftmax(PairLoss):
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
        scores, finish = self.candidate_scores(phrases[batch], candidates)
        labels = right[batch].toarray().astype(scores.dtype)
        labels /= labels.sum()
        log_chances = log_softmax(scores, axis=1)
        finish(labels.sum(axis=1, keepdims=True) * np.exp(log_chances) - labels)
        return -float(np.vdot(labels, log_chances))


class Binary(PairLoss):
    """Whether two phrases are alike. A label may lie anywhere from 0 to 1."""

    def new_params(self) -> list[Param]:
        """The threshold, which starts at the median score."""
        scores, _ = self.pair_scores(self.examples.pairs[:: len(self) // 2000 + 1])
        return [Param(np.median(scores, keepdims=True), rate_factor=10)]

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        (threshold,) = self.params
        scores, finish = self.pair_scores(self.examples.pairs[batch])
        margins, labels = scores - threshold.value, self.examples.labels[batch]
        d_margins = (expit(margins) - labels) / len(batch)
        threshold.add(-d_margins.sum(keepdims=True))
        finish(d_margins)
        return float((softplus(margins) - labels * margins).mean())


class MultipleChoice(PairLoss):
    """Of a question's pairs of phrases, the first should score highest. Questions are padded with -1."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        questions = self.examples.pairs[batch]
        offered = questions[..., 0] >= 0
        found, finish = self.pair_scores(questions[offered])
        scores = np.full(offered.shape, NEVER, found.dtype)
        scores[offered] = found
        loss, d_scores = cross_entropy(scores, np.zeros(len(batch), np.int64))
        finish(d_scores[offered] / np.float32(len(batch)))
        return loss / len(batch)
