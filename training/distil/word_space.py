"""One space for words and phrase targets: the teacher's vector beside a static one, reduced by PCA."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import spacy

from service.arrays import Floats, unit
from service.text.forest import Layout
from training.distil.paraphrases import Words
from training.distil.recipe import Space
from training.learning.param import scatter

_COMMON_WORDS = 60_000  # axes are fitted to these, so that rare names do not claim them


class WordSpace(NamedTuple):
    words: Floats
    targets: Floats


def static_vectors(words: Sequence[str], model: str) -> Floats:
    """Whitened unit vectors, or zeros for a word that the spaCy model lacks in every case."""
    vocab = spacy.load(model, exclude=["tok2vec", "tagger", "parser", "senter", "ner"]).vocab
    table = np.asarray(vocab.vectors.data)
    spellings = ((word, word.title(), word.upper()) for word in words)
    rows = np.array([next((r for s in each if (r := vocab.vectors.find(key=s)) >= 0), -1) for each in spellings])
    found = _centred(table[rows[rows >= 0]])
    vectors = np.zeros((len(words), table.shape[1]), np.float32)
    # Unwhitened, a few directions that tell only frequency and part of speech rule every cosine.
    vectors[rows >= 0] = unit(found @ _axes(found[:_COMMON_WORDS], table.shape[1], whitening=1))
    return vectors


def word_space(
    words: Sequence[str], phrases: Sequence[Words], taught: Floats, static: Floats, space: Space
) -> WordSpace:
    """`words` come commonest first. `taught` holds the teacher's vector for each word, then for each phrase."""
    word_rows = np.hstack([_centred(taught[: len(words)]), space.static_in_words * static])
    summed = _weighted_sums(words, phrases, static)
    phrase_rows = np.hstack([_centred(taught[len(words) :]), space.static_in_phrases * unit(summed)])
    axes = _axes(np.vstack([word_rows[:_COMMON_WORDS:2], phrase_rows[::8]]), space.dim, space.whitening)
    return WordSpace(unit(word_rows @ axes), unit(phrase_rows @ axes))


def _weighted_sums(words: Sequence[str], phrases: Sequence[Words], static: Floats) -> Floats:
    """Common words count less: Arora's smooth inverse frequency, with frequencies from Zipf's law."""
    ranks = {word: rank for rank, word in enumerate(words)}
    ids = np.array([ranks[word] for phrase in phrases for word in phrase])
    weights = (1e-3 / (1e-3 + 0.1 / (ids + 2))).astype(np.float32)
    return scatter(Layout([len(phrase) for phrase in phrases]).phrases, weights[:, None] * static[ids], len(phrases))


def _centred(vectors: Floats) -> Floats:
    directions = unit(vectors)
    return unit(directions - directions.mean(axis=0))


def _axes(sample: Floats, dim: int, whitening: float) -> Floats:
    """The principal axes. With `whitening` 1 they are scaled to equal variance; with 0, not at all."""
    variances, axes = np.linalg.eigh(sample.T @ sample)
    scaled: Floats = axes * np.maximum(variances / variances[-1], 1e-3) ** (-whitening / 2)
    return scaled[:, : -dim - 1 : -1]
