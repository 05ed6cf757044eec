"""From phrases to vectors. Routes, commands, evaluation and `Model` all come through here."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from phrasevec.arrays import Floats, norms
from phrasevec.composers.runners import runner_for
from phrasevec.errors import InputError, excerpt
from phrasevec.model.contents import ModelContents
from phrasevec.model.folder import default_folder, read_model
from phrasevec.text.batch import Batch
from phrasevec.text.forest import Forest, layout_of
from phrasevec.text.labels import Labels
from phrasevec.text.parser import Parser
from phrasevec.text.phrase import Phrase
from phrasevec.text.tokeniser import split_on_spaces, tokenise

Observer: TypeAlias = Callable[[Forest, float, float], None]  # a batch, and its seconds to parse and to compose


class Analysis(NamedTuple):
    forest: Forest
    vectors: Floats  # one a word


class Embedder:
    """It checks no limits (see `Reader`) and keeps no state, so any number of threads may share one."""

    def __init__(self, model: ModelContents) -> None:
        self.description = model.description
        self.vocabulary = model.vocabulary
        self.lexicon = model.lexicon
        self.lemmas = model.lemmas
        self.fingerprint = model.fingerprint
        self.model_id = f"{model.description.name}@{model.fingerprint}"
        self.dim = model.vocabulary.dim
        self.tags = Labels(model.description.tags)
        self.relations = Labels(model.description.relations)
        self.composers = {
            name: runner_for(composer, model.inventory, model.vocabulary.rows)
            for name, composer in model.composers.items()
        }
        self._parser = Parser(model.parser, model.vocabulary)

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        return cls(read_model(folder or default_folder()))

    @property
    def tokenise(self) -> Callable[[str], list[str]]:
        """For a language that the tokeniser cannot split, the user puts spaces between the words."""
        return tokenise if self.description.splits_text else split_on_spaces

    def choose(self, composer: str | None) -> str:
        """The composer's name, once it is known to be one of this model's."""
        if composer is None:
            return self.description.default_composer
        if composer not in self.composers:
            message = f"this model has no composer {excerpt(composer)}; choose from {', '.join(self.composers)}"
            raise InputError(message, param="composer", code="unknown_composer")
        return composer

    def batch(self, phrases: Sequence[str | Phrase]) -> Batch:
        """Tokenise and look up. A text with no words gets a length of 0, which `compose` does not accept."""
        split = self.tokenise
        tokens = [split(phrase) if isinstance(phrase, str) else phrase.words for phrase in phrases]
        annotated = {i: one for i, one in enumerate(phrases) if not isinstance(one, str) and (one.tags or one.arcs)}
        words = list(chain.from_iterable(tokens))
        return Batch(words, self.vocabulary.look_up(words), list(map(len, tokens)), annotated)

    def embed(self, phrases: Iterable[str | Phrase], composer: str | None = None) -> Floats:
        """`compose`, for phrases that are known not to be empty."""
        return self.compose(self.batch(list(phrases)), composer)

    def compose(self, batch: Batch, composer: str | None = None, observe: Observer | None = None) -> Floats:
        """A new array with a row for each phrase, not normalised."""
        run = self.composers[self.choose(composer)]
        composed = np.empty((len(batch), self.dim), np.float32)
        for part in batch.slices():
            started, some = perf_counter(), batch[part]
            analysis = self.analyse(some, parse=run.needs_parse and len(some.words) > len(some))
            parsed = perf_counter()
            composed[part] = apply(run, analysis)
            if observe:
                observe(analysis.forest, parsed - started, perf_counter() - parsed)
        return composed

    def analyse(self, batch: Batch, *, parse: bool = True) -> Analysis:
        """The words' vectors and the parse of one slice. What a caller says of tags or arcs overrules the parser."""
        layout, words = layout_of(batch.lengths), np.array(batch.ids, np.int64)
        vectors = self.vocabulary.vectors(batch.words, words)
        if parse and sum(bool(one.tags and one.arcs) for one in batch.annotated.values()) < len(batch):
            forest = self._parser.parse(layout, batch.words, words, vectors)
        else:
            forest = Forest(layout, words, *np.zeros((3, len(words)), np.int64))
        for i, (_, tags, arcs) in batch.annotated.items():
            start, end = batch.offsets[i : i + 2]
            if tags:
                forest.tags[start:end] = [self.tags.find(tag) for tag in tags]
            if arcs:
                forest.heads[start:end] = np.add(arcs.heads, start)
                forest.relations[start:end] = [self.relations.find(relation) for relation in arcs.relations]
        return Analysis(forest, vectors)

    def unknown(self, batch: Batch) -> list[tuple[str, ...]]:
        """Each phrase's words that are outside the vocabulary, each once."""
        found: list[tuple[str, ...]] = [()] * len(batch)
        position = -1
        for _ in range(batch.ids.count(self.vocabulary.unknown)):
            position = batch.ids.index(self.vocabulary.unknown, position + 1)
            phrase, word = bisect_right(batch.offsets, position) - 1, batch.words[position]
            if word not in found[phrase]:
                found[phrase] += (word,)
        return found


def apply(run: Callable[[Forest, Floats], Floats], analysis: Analysis) -> Floats:
    """Compose, except that a lone word is its own row, and so is a phrase whose words cancel out."""
    forest, vectors = analysis
    layout = forest.layout
    if len(vectors) == len(forest):
        return vectors
    composed = run(forest, vectors)
    plain = ((layout.lengths == 1) | (norms(composed)[:, 0] < 1e-9)).nonzero()[0]
    composed[plain] = vectors[layout.offsets[plain]]
    return composed
