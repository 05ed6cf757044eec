"""One space for words and phrase targets: the teacher's vector beside a static one, reduced by PCA."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import spacy

from service.arrays import Floats, unit
from service.text.forest import Layout
from training.distil.paraphrases import Words
from training.learning.param import scatter

_PCA_SAMPLE = 40_000


class WordSpace(NamedTuple):
    words: Floats
    targets: Floats


def static_vectors(words: Sequence[str], model: str) -> Floats:
    """Centred unit vectors, or zeros for a word that the spaCy model lacks in every case."""
    vocab = spacy.load(model, exclude=["tok2vec", "tagger", "parser", "senter", "ner"]).vocab
    table = np.asarray(vocab.vectors.data)
    spellings = ((word, word.title(), word.upper()) for word in words)
    rows = np.array([next((r for s in each if (r := vocab.vectors.find(key=s)) >= 0), -1) for each in spellings])
    vectors = unit(table[rows])
    found: Floats = unit(vectors - vectors[rows >= 0].mean(axis=0)) * (rows >= 0)[:, None]
    return found


def word_space(
    words: Sequence[str], phrases: Sequence[Words], taught: Floats, static: Floats, static_weight: float, dim: int
) -> WordSpace:
    """`taught` holds the teacher's vector for each word, then for each phrase."""
    ids = {word: i for i, word in enumerate(words)}
    layout = Layout([len(phrase) for phrase in phrases])
    summed = scatter(layout.phrases, static[[ids[word] for phrase in phrases for word in phrase]], len(phrases))
    parts = []
    for teacher, beside in ((taught[: len(words)], static), (taught[len(words) :], unit(summed))):
        directions = unit(teacher)
        parts.append(np.hstack([unit(directions - directions.mean(axis=0)), static_weight * beside]))
    word_rows, phrase_rows = parts
    sample = np.vstack([word_rows[:_PCA_SAMPLE], phrase_rows[:: max(1, len(phrases) // _PCA_SAMPLE)]])
    axes = np.linalg.eigh(sample.T @ sample).eigenvectors[:, : -dim - 1 : -1]
    return WordSpace(unit(word_rows @ axes), unit(phrase_rows @ axes))
