"""Continuing one composer, and the rows of the words in a user's pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from service.arrays import Floats, Ints, QuantisedRows, norms, unit
from service.model.contents import Model
from service.model.manifest import WeightedSumSpec
from service.text.forest import Forest
from service.text.parser import Parser
from service.text.vocabulary import Vocabulary
from training.composers.base import Encoder
from training.evaluation.served import words_of
from training.learning.param import Param
from training.learning.trainer import Objective, Schedule, fit
from training.objectives.paraphrases import Paraphrases
from training.objectives.targets import CosineToTargets
from training.pairs import Pairs
from training.parser.fitting import parse_all
from training.stored_weights import restore
from training.tuning.new_words import with_words
from training.tuning.ratings import RatingOrder

_MOST_ANCHORS = 10_000


class Tuning(Schedule):
    epochs: int = 8
    batch: int = 128
    rate: float = 1e-3
    least_steps: int = 40
    keep: float = 5.0  # the weight of the loss that holds the anchors' vectors in place
    # Adam's step for a word's row, as a multiple of the rate and of the table's typical entry.
    known_word_pace: float = 40.0
    new_word_pace: float = 200.0


class _WordTable(Param):
    """Only some rows learn. New ones, which hold a guess from spelling, learn faster."""

    def __init__(self, rows: Floats, learning: Ints, first_new: int, settings: Tuning) -> None:
        super().__init__(rows)
        entry = float(np.median(norms(rows[learning]))) / rows.shape[1] ** 0.5
        self._learns = np.isin(np.arange(len(rows)), learning)
        self.known = Param(rows[:first_new], entry * settings.known_word_pace)
        self.new = Param(rows[first_new:], entry * settings.new_word_pace)

    def add_rows(self, rows: Ints, gradient: Floats) -> None:
        first_new = len(self.known.value)
        for part, own, offset in ((self.known, rows < first_new, 0), (self.new, rows >= first_new, first_new)):
            if (chosen := own & self._learns[rows]).any():
                part.add_rows(rows[chosen] - offset, gradient[chosen])


def fit_to_pairs(original: Model, name: str, pairs: Pairs, anchors: Sequence[str], settings: Tuning) -> Model:
    """`anchors` are general phrases, whose vectors should stay as they are."""
    phrases = [words_of(text, original.description) for pair in pairs.phrases for text in pair]
    words = list(dict.fromkeys(word for phrase in phrases for word in phrase))
    model = with_words(original, [word for word in words if word not in original.vocabulary])
    vocabulary, exported = model.vocabulary, model.composers[name]
    learning = vocabulary.ids(words)
    table = _WordTable(
        vocabulary.rows[np.arange(len(vocabulary.words))], learning, original.vocabulary.unknown, settings
    )
    composer = restore(exported, model.inventory)
    for param in composer.params:
        param.decay = 0  # it would pull towards zero, not towards the model that we start from
    encode = Encoder(composer, table, tune_words=True)

    parser = Parser(model.parser, vocabulary)
    objectives = [_objective(encode, parse_all(parser, vocabulary, phrases), pairs)]
    held = [[word] for word in words if word in original.vocabulary] + _usable(anchors, original)
    if settings.keep and held:
        objectives.append(_staying_put(encode, parse_all(parser, vocabulary, held), settings.keep))
    is_plain_sum = exported.spec == WeightedSumSpec(templates=[])
    fit("tuning", [table.known, table.new, *([] if is_plain_sum else composer.params)], objectives, settings)

    # The other rows keep their stored bytes.
    codes, scales = vocabulary.rows.codes.copy(), vocabulary.rows.scales.copy()
    tuned = QuantisedRows.of(table.value[learning])
    codes[learning], scales[learning] = tuned.codes, tuned.scales
    return replace(
        model,
        vocabulary=Vocabulary(vocabulary.words, QuantisedRows(codes, scales), vocabulary.spelling),
        composers=model.composers | {name: composer.export()},
    )


def _objective(encode: Encoder, phrases: Forest, pairs: Pairs) -> Objective:
    rows = np.arange(len(phrases)).reshape(-1, 2)
    if not pairs.ratings:
        return Paraphrases(encode, phrases, rows)
    ratings = np.array(pairs.ratings)
    return RatingOrder(encode, phrases, rows, ((ratings - ratings.min()) / np.ptp(ratings)).astype(np.float32))


def _usable(anchors: Sequence[str], model: Model) -> list[list[str]]:
    phrases = (words_of(text, model.description) for text in anchors[:_MOST_ANCHORS])
    return [phrase for phrase in phrases if all(word in model.vocabulary for word in phrase)]


def _staying_put(encode: Encoder, phrases: Forest, weight: float) -> Objective:
    parts = np.array_split(np.arange(len(phrases)), len(phrases) // 1024 + 1)
    return CosineToTargets(
        encode, phrases, unit(np.vstack([encode(phrases.select(part))[0] for part in parts])), weight
    )
