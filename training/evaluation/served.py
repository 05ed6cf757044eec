"""A model as the service runs it, in the shapes that scoring needs."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError, excerpt
from phrasevec.model.manifest import Description
from phrasevec.text.phrase import Phrase
from phrasevec.text.tokeniser import split_on_spaces, tokenise
from training.evaluation.benchmarks import mitchell_lapata
from training.evaluation.figures import Figure, mean
from training.evaluation.tasks import Encode

# For each of Mitchell and Lapata's types: which word depends on the other, and how.
_ARCS = {"adjectivenouns": (0, "amod"), "compoundnouns": (0, "compound"), "verbobjects": (1, "dobj")}


def words_of(text: str, description: Description) -> list[str]:
    """Where the tokeniser cannot split the language, a file has spaces between its words."""
    return tokenise(text) if description.splits_text else split_on_spaces(text)


def as_phrases(texts: Sequence[str], description: Description) -> list[Phrase]:
    phrases = [Phrase(words_of(text, description)) for text in texts]
    if empty := [text for text, phrase in zip(texts, phrases, strict=True) if not phrase.words]:
        raise UserError(f"cannot score the phrase {excerpt(empty[0])}, which has no words; remove its row")
    return phrases


def encoder(embedder: Embedder, composer: str | None = None) -> Encode:
    return lambda texts: embedder.embed(as_phrases(texts, embedder.description), composer)


def in_vocabulary(embedder: Embedder) -> Callable[[str], bool]:
    return cache(lambda text: all(word in embedder.vocabulary for word in words_of(text, embedder.description)))


def parser_accuracy(embedder: Embedder, folder: Path) -> Figure:
    """How many of Mitchell and Lapata's phrases get the head and the relation of their type, from raw text."""
    cases = dict.fromkeys(
        (text, kind) for kind in _ARCS for pair in mitchell_lapata(folder, kind) for text in (pair.left, pair.right)
    )
    forest = embedder.analyse(embedder.batch(as_phrases([text for text, _ in cases], embedder.description))).forest
    starts = forest.layout.offsets[:-1]
    sides = np.array([_ARCS[kind][0] for _, kind in cases])
    relations = [embedder.relations.find(_ARCS[kind][1]) for _, kind in cases]
    dependents = starts + sides
    right = (forest.heads[dependents] == starts + 1 - sides) & (forest.relations[dependents] == relations)
    return Figure([(text,) for text, _ in cases], mean(right))
