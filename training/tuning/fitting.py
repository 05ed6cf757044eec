"""Continuing the rows of the words in a user's pairs and, if the pairs are rated, one composer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows, norms, unit
from phrasevec.model.contents import ModelContents
from phrasevec.model.manifest import WeightedSumSpec
from phrasevec.text.forest import Forest
from phrasevec.text.parser import Parser
from phrasevec.text.vocabulary import Vocabulary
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
    epochs: int = 10
    batch: int = 128
    rate: float = 1e-3
    least_steps: int = 80
    keep: float = 5.0  # the weight of the loss that holds the anchors' vectors in place
    pull: float = 20.0
    # Adam's step for a word's row, as a multiple of the rate and of the table's typical entry.
    meaning_pace: float = 4.0
    known_word_pace: float = 40.0
    new_word_pace: float = 200.0


class _WordTable(Param):
    """Only the words in `paces` learn, each at its own."""

    def __init__(self, rows: Floats, paces: dict[int, float]) -> None:
        super().__init__(rows)
        self._paces = np.zeros(len(rows))
        self._paces[list(paces)] = list(paces.values())
        entry = float(np.median(norms(rows[list(paces)]))) / rows.shape[1] ** 0.5
        self.parts = {pace: Param(rows, entry * pace) for pace in sorted(set(paces.values()))}

    def add_rows(self, rows: Ints, gradient: Floats) -> None:
        for pace, part in self.parts.items():
            if (chosen := self._paces[rows] == pace).any():
                part.add_rows(rows[chosen], gradient[chosen])


def fit_to_pairs(
    original: ModelContents, name: str, pairs: Pairs, anchors: Sequence[str], settings: Tuning
) -> ModelContents:
    """`anchors` are general phrases, whose vectors should stay as they are."""
    phrases = [words_of(text, original.description) for pair in pairs.phrases for text in pair]
    words = list(dict.fromkeys(word for phrase in phrases for word in phrase))
    model = with_words(original, [word for word in words if word not in original.vocabulary])
    vocabulary, exported = model.vocabulary, model.composers[name]
    learning = vocabulary.ids(words)
    # A paraphrase's second phrase says what the first means, so its words move least. New words move most.
    meanings = set() if pairs.ratings else {word for phrase in phrases[1::2] for word in phrase}
    paces = [settings.meaning_pace if word in meanings else settings.known_word_pace for word in words]
    paces = np.where(learning < original.vocabulary.unknown, paces, settings.new_word_pace).tolist()
    rows = vocabulary.rows[np.arange(len(vocabulary.words))]
    table = _WordTable(rows, dict(zip(learning.tolist(), paces, strict=True)))
    composer = restore(exported, model.inventory)
    for param in composer.params:
        param.decay = 0  # it would pull towards zero, not towards the model that we start from
    encode = Encoder(composer, table, tune_words=True)

    parser = Parser(model.parser, vocabulary)
    objectives = [_objective(encode, parse_all(parser, vocabulary, phrases), pairs, settings.pull)]
    held = [[word] for word in words if word in original.vocabulary] + _usable(anchors, original)
    if settings.keep and held:
        objectives.append(_staying_put(encode, parse_all(parser, vocabulary, held), settings.keep))
    # Paraphrases alone would teach a composer to make all phrases alike.
    composer_learns = pairs.ratings and exported.spec != WeightedSumSpec(templates=[])
    fit("tuning", [*table.parts.values(), *(composer.params if composer_learns else [])], objectives, settings)

    # The other rows keep their stored bytes.
    codes, scales = vocabulary.rows.codes.copy(), vocabulary.rows.scales.copy()
    tuned = QuantisedRows.of(table.value[learning])
    codes[learning], scales[learning] = tuned.codes, tuned.scales
    return replace(
        model,
        vocabulary=Vocabulary(vocabulary.words, QuantisedRows(codes, scales), vocabulary.spelling),
        composers=model.composers | {name: composer.export()},
    )


def _objective(encode: Encoder, phrases: Forest, pairs: Pairs, pull: float) -> Objective:
    rows = np.arange(len(phrases)).reshape(-1, 2)
    if not pairs.ratings:
        return Paraphrases(encode, phrases, rows, pull=pull)
    ratings = np.array(pairs.ratings)
    return RatingOrder(encode, phrases, rows, ((ratings - ratings.min()) / np.ptp(ratings)).astype(np.float32))


def _usable(anchors: Sequence[str], model: ModelContents) -> list[list[str]]:
    phrases = (words_of(text, model.description) for text in anchors[:_MOST_ANCHORS])
    return [phrase for phrase in phrases if all(word in model.vocabulary for word in phrase)]


def _staying_put(encode: Encoder, phrases: Forest, weight: float) -> Objective:
    parts = np.array_split(np.arange(len(phrases)), len(phrases) // 1024 + 1)
    return CosineToTargets(
        encode, phrases, unit(np.vstack([encode(phrases.select(part))[0] for part in parts])), weight
    )
