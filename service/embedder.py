"""The whole job, from phrases to vectors, with no HTTP in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from service.arrays import Floats, norms
from service.composers.gated import GatedRunner
from service.composers.keys import Inventory
from service.composers.tree import TreeRunner
from service.composers.weighted_sum import WeightedSumRunner
from service.errors import InputError, excerpt
from service.model.contents import ExportedComposer, Model
from service.model.folder import default_folder, read_model
from service.model.manifest import GatedSpec, TreeSpec, WeightedSumSpec
from service.text.forest import Forest, layout_of
from service.text.labels import Labels
from service.text.parser import Parser
from service.text.phrase import Phrase
from service.text.tokeniser import tokenise

Runner: TypeAlias = Callable[[Forest, Floats], Floats]
Observer: TypeAlias = Callable[[Forest, float, float], None]  # a batch, and its seconds to parse and to compose

# onnxruntime keeps the memory of its largest batch, so batches are bounded.
BATCH_WORDS = 1536
BATCH_ARCS = 32 * BATCH_WORDS


class Analysis(NamedTuple):
    forest: Forest
    vectors: Floats  # one a word


class Embedder:
    def __init__(self, model: Model) -> None:
        self.description = model.description
        self.vocabulary = model.vocabulary
        self.lexicon = model.lexicon
        self.lemmas = model.lemmas
        self.fingerprint = model.fingerprint
        self.model_id = f"{model.description.name}@{model.fingerprint}"
        self.dim = model.vocabulary.dim
        self.tags = Labels(model.description.tags)
        self.relations = Labels(model.description.relations)
        self.composers = {name: runner_for(composer, model.inventory) for name, composer in model.composers.items()}
        self._parser = Parser(model.parser, model.vocabulary)

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        return cls(read_model(folder or default_folder()))

    def choose(self, composer: str | None) -> str:
        """The composer's name, once it is known to be one of this model's."""
        if composer is None:
            return self.description.default_composer
        if composer not in self.composers:
            message = f"this model has no composer {excerpt(composer)}; choose from {', '.join(self.composers)}"
            raise InputError(message, param="composer", code="unknown_composer")
        return composer

    def embed(self, texts: Iterable[str], composer: str | None = None) -> Floats:
        """`compose` for text that is known not to be empty."""
        return self.compose([Phrase(tokenise(text)) for text in texts], composer)

    def compose(
        self, phrases: Sequence[Phrase], composer: str | None = None, observe: Observer | None = None
    ) -> Floats:
        run = self.composers[self.choose(composer)]
        composed = np.empty((len(phrases), self.dim), np.float32)
        for part in batches(phrases):
            started = perf_counter()
            analysis = self.analyse(phrases[part])
            parsed = perf_counter()
            composed[part] = apply(run, analysis)
            if observe:
                observe(analysis.forest, parsed - started, perf_counter() - parsed)
        return composed

    def analyse(self, phrases: Sequence[Phrase]) -> Analysis:
        """Look up and parse one batch. What a caller says of tags or arcs overrules the parser."""
        forms = [word for phrase in phrases for word in phrase.words]
        layout = layout_of([len(phrase.words) for phrase in phrases])
        words = self.vocabulary.ids(forms)
        vectors = self.vocabulary.vectors(forms, words)
        forest = self._parser.parse(layout, forms, words, vectors)
        for i, (_, tags, arcs) in enumerate(phrases):
            if tags or arcs:
                start, end = layout.offsets[i : i + 2]
                if tags:
                    forest.tags[start:end] = [self.tags.find(tag) for tag in tags]
                if arcs:
                    forest.heads[start:end] = np.add(arcs.heads, start)
                    forest.relations[start:end] = [self.relations.find(relation) for relation in arcs.relations]
        return Analysis(forest, vectors)

    def unknown(self, phrase: Phrase) -> list[str]:
        return [word for word in dict.fromkeys(phrase.words) if word not in self.vocabulary]


def apply(run: Runner, analysis: Analysis) -> Floats:
    """Compose, except that a lone word is its own row, and so is a phrase whose words cancel out."""
    forest, vectors = analysis
    layout = forest.layout
    if len(vectors) == len(forest):
        return vectors
    composed = run(forest, vectors)
    plain = ((layout.lengths == 1) | (norms(composed)[:, 0] < 1e-9)).nonzero()[0]
    composed[plain] = vectors[layout.offsets[plain]]
    return composed


def batches(phrases: Sequence[Phrase], words: int = BATCH_WORDS) -> Iterator[slice]:
    """Runs of phrases, bounded in words and in the arcs that the parser scores for them."""
    start = total = longest = 0
    for end, phrase in enumerate(phrases):
        length = len(phrase.words)
        total += length
        if length > longest:
            longest = length
        if (total > words or total * longest > BATCH_ARCS) and end > start:
            yield slice(start, end)
            start, total, longest = end, length, length
    if phrases:
        yield slice(start, len(phrases))


def runner_for(composer: ExportedComposer, inventory: Inventory) -> Runner:
    match composer.spec:
        case TreeSpec(keyed_by=keyed_by):
            return TreeRunner(composer.graph, composer.keys, keyed_by, inventory)
        case WeightedSumSpec(templates=templates):
            return WeightedSumRunner(composer.graph, composer.keys, templates, inventory)
        case GatedSpec():
            return GatedRunner(composer.graph, inventory)
