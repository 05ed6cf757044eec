"""A phrase should pick the one word that means it out of the common words, its own among them."""

import numpy as np

from phrasevec.arrays import Floats, Ints, unit
from training.learning.layers import cross_entropy, normalise
from training.objectives.base import Loss, PhrasePairs

_SAMPLED_RIVALS = 1000
_SHARE = 0.25  # of each batch: there are few examples, and they are soon learned by heart


class OneWord(Loss[PhrasePairs]):
    default_temperature = 0.05

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        batch = batch[: max(1, round(_SHARE * len(batch)))]
        asked, answers = map(self.examples.phrases.select, self.examples.pairs[batch].T)
        rivals = self.examples.phrases.select(rng.choice(self.examples.rivals, _SAMPLED_RIVALS))
        words, places = np.unique(np.concatenate([answers.words, asked.words, rivals.words]), return_inverse=True)
        composed, finish = self.encode(asked)
        directions, back_normalise = normalise(composed)
        choices: Floats = unit(self.encode.words.value[words]) / self.temperature  # held still: only the phrase moves
        loss, d_scores = cross_entropy(directions @ choices.T, places[: len(batch)])
        finish(back_normalise(d_scores / np.float32(len(batch)) @ choices))
        return loss / len(batch)
