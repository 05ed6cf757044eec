"""Fitting one composer to the teacher's targets and the paraphrases."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints, unit
from phrasevec.composers.features import FCT_TEMPLATES, Features
from phrasevec.composers.joins import join_keys
from phrasevec.composers.keys import Inventory
from phrasevec.model.contents import ExportedComposer
from phrasevec.text.forest import Forest
from phrasevec.text.parser import Parser
from phrasevec.text.vocabulary import Vocabulary
from training.composers.base import Encoder, Servable
from training.composers.frequent_keys import frequent_keys
from training.composers.gated import GatedComposer
from training.composers.tree import TreeComposer
from training.composers.weighted_sum import WeightedSum
from training.distil.curriculum import Curriculum
from training.distil.recipe import Composer
from training.learning.layers import pool
from training.learning.param import Param
from training.learning.trainer import Objective, fit
from training.objectives.one_word import OneWord
from training.objectives.paraphrases import Paraphrases
from training.objectives.targets import CosineToTargets
from training.objectives.word_order import WordOrder
from training.parser.fitting import parse_all


class Examples(NamedTuple):
    """Parsed by the model's own parser, so that a composer learns to live with its mistakes."""

    phrases: Forest  # those with a target come first
    targets: Floats
    # The rest are pairs of rows of `phrases`.
    paraphrases: Ints
    one_word: Ints
    reversals: Ints


def parse_examples(curriculum: Curriculum, targets: Floats, parser: bytes, vocabulary: Vocabulary) -> Examples:
    rows = {phrase: row for row, phrase in enumerate(curriculum.taught)}
    # The curriculum lists a reversed phrase after the natural one.
    reversals = [(p, p[::-1]) for p, row in rows.items() if len(p) <= 3 and rows.get(p[::-1], len(rows)) > row]
    rows |= {phrase: row for row, phrase in enumerate(curriculum.joined, len(rows))}
    pairs = [
        np.array([rows.setdefault(phrase, len(rows)) for pair in pairs for phrase in pair], np.int64).reshape(-1, 2)
        for pairs in (curriculum.paraphrases, curriculum.one_word, reversals)
    ]
    return Examples(parse_all(Parser(parser, vocabulary), vocabulary, list(rows)), targets, *pairs)


def fit_composer(
    settings: Composer, words: Floats, examples: Examples, inventory: Inventory, checkpoint: Path | None = None
) -> tuple[ExportedComposer, Floats]:
    """The composer, and the word table that goes with it."""
    composer = _new_composer(settings, words.shape[1], examples.phrases, inventory)
    encode = Encoder(composer, Param(words.copy(), settings.word_pace), tune_words=settings.word_pace > 0)
    if settings.kind != "add":
        fit(settings.name, encode.params, _objectives(settings, encode, examples), settings, checkpoint)
    return composer.export(), encode.words.value


def _new_composer(settings: Composer, dim: int, phrases: Forest, inventory: Inventory) -> Servable:
    match settings.kind:
        case "gated":
            return GatedComposer(dim, inventory, settings.size, np.random.default_rng(settings.seed))
        case "dependency":
            keys = join_keys(phrases, "relation", inventory)[phrases.sides < 2]
            return TreeComposer(dim, inventory, frequent_keys(keys, most=settings.size, least_count=50), "relation")
        case "fct" | "add":
            features = Features(FCT_TEMPLATES if settings.kind == "fct" else (), inventory)
            keys = features.keys(phrases)
            return WeightedSum(dim, features, frequent_keys(keys[keys > 0], most=settings.size, least_count=20))


def _objectives(settings: Composer, encode: Encoder, examples: Examples) -> list[Objective]:
    losses = settings.losses
    taught = examples.phrases.select(np.arange(len(examples.targets)))
    objectives: list[Objective] = [CosineToTargets(encode, taught, examples.targets, losses.targets)]
    if losses.paraphrases:
        objectives.append(Paraphrases(encode, examples.phrases, examples.paraphrases, losses.paraphrases))
    if losses.one_word:
        asked, words = (examples.phrases.select(rows) for rows in examples.one_word.T)
        objectives.append(OneWord(encode, asked, words.words, losses.one_word))
    if losses.order:
        natural = examples.phrases.select(examples.reversals[:, 0])
        # A quarter of the meaning is the plain sum, which favours neither order.
        summed = unit(pool(encode.words.value[natural.words], natural.layout.phrases)[0])
        meanings = unit(summed + 3 * examples.targets[examples.reversals[:, 0]])
        objectives.append(WordOrder(encode, examples.phrases, examples.reversals, meanings, losses.order))
    return objectives
