"""The thesis's vectors: lemmas and phrases in one space, each from the words that occur around it."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from phrasevec.arrays import Floats, Ints, unit
from phrasevec.errors import UserError
from phrasevec.model.manifest import Description
from phrasevec.progress import say
from phrasevec.text.forest import Forest
from training.corpus.census import Census
from training.corpus.numbering import Numbering
from training.corpus.parsing import Corpus
from training.corpus.trees import Words
from training.settings import Section
from training.words.counts.arcs import Phrases, choose_phrases
from training.words.counts.counting import Blocks, Pmi, context_chances, count_contexts, pmi, sum_blocks
from training.words.counts.em_pca import Projection, em_pca
from training.words.table import WordTable


class Selection(Section):
    """What is counted."""

    words: PositiveInt = 10_000  # nouns, adjectives and verbs; other lemmas that are as common are added
    contexts: PositiveInt = 10_000
    window: PositiveInt = 50
    # Any two nouns, names, adjectives or verbs; or the thesis's three types, a noun with an adjective, noun or verb.
    phrase_types: Literal["content", "thesis"] = "content"
    tokens_per_count: PositiveFloat = 3_800_000  # a phrase must occur 1,000 times in 3.8 billion tokens
    phrases: PositiveInt = 20_000
    function_phrases: NonNegativeInt = 5_000  # pairs of any other type: with a determiner, a preposition and so on

    def least_count(self, tokens: int) -> int:
        return max(2, round(tokens / self.tokens_per_count))


class CountingSettings(Selection):
    pmi: Pmi = "positive"
    dropped_components: NonNegativeInt = 0  # the first mostly tells how frequent a word is
    axis_scaling: float = Field(default=0, ge=0, le=1)  # each axis is divided by its deviation to this power
    rounds: PositiveInt = 30  # of EM-PCA
    tolerance: NonNegativeFloat = 3e-3
    seed: NonNegativeInt = 0

    def selection(self) -> Selection:
        return Selection(**self.model_dump(include=set(Selection.model_fields)))


class Counted(NamedTuple):
    lemmas: list[str]
    contexts: list[str]
    phrases: Phrases
    blocks: Blocks  # a row for each lemma, then for each phrase


class Space(NamedTuple):
    """From counts of contexts to a vector of length 1, which lies well inside the range of tanh."""

    contexts: list[str]
    chances: Floats
    variant: Pmi
    project: Projection

    def vectors(self, counts: Blocks) -> Floats:
        return unit(np.concatenate([self.project(pmi(block, self.chances, self.variant)) for block in counts]))


class Observed(NamedTuple):
    lemmas: list[str]
    rows: Floats
    phrases: Forest  # its words index `lemmas`
    targets: Floats
    counts: Floats
    space: Space


def count_corpus(corpus: Corpus, census: Census, description: Description, settings: Selection) -> Counted:
    classes, counts = census.classes, census.lemmas()
    phrasal = census.commonest(census.lemmas(classes.phrasal), settings.words)
    contexts = census.commonest(census.lemmas(classes.content), settings.contexts)
    # The thesis has no other words, but a served phrase has "the" and "two" in it.
    wanted = {*phrasal, *contexts, *census.commonest(counts, settings.words)}
    lemmas = [lemma for lemma, _ in counts.most_common() if lemma in wanted]
    numbering, least = Numbering(lemmas, description, lemmas=True), settings.least_count(corpus.tokens)
    one = other = numbering.is_tag(classes.phrasal)
    if settings.phrase_types == "thesis":
        one, other = (
            numbering.is_tag([tag for tag in tags if tag != "PROPN"]) for tags in (classes.nouns, classes.phrasal)
        )
    types = np.outer(one, other) | np.outer(other, one)
    phrases = choose_phrases(corpus, numbering, types, least, settings.phrases, settings.function_phrases)
    if not len(phrases.pairs) or len(contexts) < 2:
        raise UserError(f"the corpus is too small: no two-word phrase occurs {least} times among other words")
    say(f"counting: {len(lemmas):,} lemmas, and {len(phrases.pairs):,} phrases seen {phrases.counts.min()}+ times")
    blocks = _count(corpus, census, description, lemmas, phrases.pairs, contexts, settings.window)
    return Counted(lemmas, contexts, phrases, blocks)


def reduce(counted: Counted, dim: int, settings: CountingSettings) -> Observed:
    lemmas, contexts, phrases, counts = counted
    chances, dropped = (
        context_chances(counts, len(lemmas), settings.pmi),
        min(settings.dropped_components, len(contexts) - 1),
    )
    blocks, rng = [pmi(block, chances, settings.pmi) for block in counts], np.random.default_rng(settings.seed)
    project = em_pca(blocks, min(dim + dropped, len(contexts)), rng, settings.rounds, settings.tolerance)
    space = Space(contexts, chances, settings.pmi, project.adjusted(dropped, settings.axis_scaling))
    rows, targets = np.split(space.vectors(counts), [len(lemmas)])
    return Observed(lemmas, rows, phrases.trees, targets, phrases.counts.astype(np.float32), space)


def own_vectors(
    corpus: Corpus, census: Census, description: Description, space: Space, window: int, phrases: Sequence[Words]
) -> dict[Words, Floats]:
    """The thesis's `corpus` row: a vector for each of these words and pairs that occurs at all, however rarely."""
    usual, occurring = census.usual_lemmas, census.lemmas()
    wanted = {words: [usual.get(word, word) if word not in occurring else word for word in words] for words in phrases}
    wanted = {words: found for words, found in wanted.items() if len(found) <= 2}
    lemmas = list(dict.fromkeys([*space.contexts, *(lemma for found in wanted.values() for lemma in found)]))
    ids = {lemma: i for i, lemma in enumerate(lemmas)}
    pairs = np.unique([ids[found[0]] * len(ids) + ids[found[1]] for found in wanted.values() if len(found) == 2])
    counts = _count(corpus, census, description, lemmas, pairs.astype(np.int64), space.contexts, window)
    vectors, seen = space.vectors(counts), np.concatenate([np.diff(block.indptr) for block in counts])

    def row(first: str, *second: str) -> int:
        return len(ids) + int(pairs.searchsorted(ids[first] * len(ids) + ids[second[0]])) if second else ids[first]

    return {words: vectors[row(*found)] for words, found in wanted.items() if seen[row(*found)]}


def inflected_table(observed: Observed, census: Census, most: int) -> WordTable:
    """The lemmas, and each other form with the row of its usual lemma."""
    rows = {lemma: i for i, lemma in enumerate(observed.lemmas)}
    common = (word for word in census.commonest(census.forms, len(census.forms)) if word not in rows)
    rows |= {word: rows[lemma] for word in common if (lemma := census.usual_lemmas.get(word)) in rows}
    words = sorted(list(rows)[:most], key=lambda word: -census.forms[word])
    return WordTable(words, observed.rows[[rows[word] for word in words]])


def targets_in(table: WordTable, observed: Observed) -> Floats:
    """Phrase vectors carried into other word vectors' space, by the linear map that best carries the words.

    What the map misses of a phrase's two words is added back. So where a small corpus gives a poor map, a target
    stays near its words.
    """
    ids = {word: i for i, word in enumerate(table.words)}
    shared = [row for row, lemma in enumerate(observed.lemmas) if lemma in ids]
    ours, theirs = observed.rows[shared], table.rows[[ids[observed.lemmas[row]] for row in shared]]
    linear = np.linalg.solve(ours.T @ ours + np.eye(ours.shape[1], dtype=np.float32), ours.T @ theirs)
    missed = np.zeros((len(observed.lemmas), theirs.shape[1]), np.float32)
    missed[shared] = theirs - ours @ linear
    return unit(observed.targets @ linear + missed[observed.phrases.words.reshape(-1, 2)].mean(axis=1))


def _count(
    corpus: Corpus,
    census: Census,
    description: Description,
    lemmas: list[str],
    pairs: Ints,
    contexts: list[str],
    window: int,
) -> Blocks:
    numbering, places = Numbering(lemmas, description, lemmas=True), {lemma: i for i, lemma in enumerate(contexts)}
    columns, content = np.array([places.get(lemma, -1) for lemma in lemmas]), numbering.is_tag(census.classes.content)
    count = partial(count_contexts, numbering=numbering, pairs=pairs, columns=columns, content=content, window=window)
    return sum_blocks(corpus.map("counting", count))
