"""The thesis's vectors: lemmas and phrases in one space, each from the words that occur around it."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from phrasevec.arrays import Floats, unit
from phrasevec.errors import UserError
from phrasevec.model.manifest import Description
from phrasevec.progress import say
from phrasevec.text.forest import Forest
from training.corpus.census import Census
from training.corpus.numbering import Numbering
from training.pipeline.parsing import Corpus
from training.settings import Section
from training.thesis.arcs import Phrases, choose_phrases
from training.thesis.counting import Blocks, count_contexts, sum_blocks, to_positive_pmi
from training.thesis.em_pca import em_pca
from training.vectors.table import WordTable


class CountingSettings(Section):
    words: PositiveInt = 10_000  # nouns, adjectives and verbs; other lemmas that are as common are added
    contexts: PositiveInt = 10_000
    window: PositiveInt = 50
    tokens_per_count: PositiveFloat = 3_800_000  # a phrase must occur 1,000 times in 3.8 billion tokens
    phrases: PositiveInt = 20_000
    function_phrases: NonNegativeInt = 5_000  # pairs with a determiner, a preposition and so on
    rounds: PositiveInt = 30
    tolerance: NonNegativeFloat = 3e-3
    seed: NonNegativeInt = 0

    def least_count(self, tokens: int) -> int:
        return max(2, round(tokens / self.tokens_per_count))


class Counted(NamedTuple):
    lemmas: list[str]
    phrases: Phrases
    blocks: Blocks  # positive PMI


class Observed(NamedTuple):
    lemmas: list[str]
    rows: Floats
    phrases: Forest  # its words index `lemmas`
    targets: Floats
    counts: Floats


def count_corpus(corpus: Corpus, census: Census, description: Description, settings: CountingSettings) -> Counted:
    classes, counts = census.classes, census.lemmas()
    phrasal = census.commonest(census.lemmas(classes.phrasal), settings.words)
    contexts = census.commonest(census.lemmas(classes.content), settings.contexts)
    # The thesis has no other words, but a served phrase has "the" and "two" in it.
    wanted = {*phrasal, *contexts, *census.commonest(counts, settings.words)}
    lemmas = [lemma for lemma, _ in counts.most_common() if lemma in wanted]
    numbering, least = Numbering(lemmas, description, lemmas=True), settings.least_count(corpus.tokens)
    phrases = choose_phrases(
        corpus, numbering, numbering.is_tag(classes.phrasal), least, settings.phrases, settings.function_phrases
    )
    if not len(phrases.pairs) or len(contexts) < 2:
        raise UserError(f"the corpus is too small: no two-word phrase occurs {least} times among other words")
    say(f"counting: {len(lemmas):,} lemmas, and {len(phrases.pairs):,} phrases seen at least {least} times")
    places = {lemma: column for column, lemma in enumerate(contexts)}
    count = partial(
        count_contexts,
        numbering=numbering,
        pairs=phrases.pairs,
        columns=np.array([places.get(lemma, -1) for lemma in lemmas]),
        content=numbering.is_tag(classes.content),
        window=settings.window,
    )
    blocks = sum_blocks(corpus.map("counting", count))
    to_positive_pmi(blocks, len(lemmas))
    return Counted(lemmas, phrases, blocks)


def reduce(counted: Counted, dim: int, settings: CountingSettings) -> Observed:
    """Every vector gets length 1, which lies well inside the range of tanh."""
    lemmas, phrases, blocks = counted
    rng = np.random.default_rng(settings.seed)
    project = em_pca(blocks, min(dim, blocks[0].shape[1]), rng, settings.rounds, settings.tolerance)
    rows, targets = np.split(unit(np.concatenate([project(block) for block in blocks])), [len(lemmas)])
    return Observed(lemmas, rows, phrases.trees, targets, phrases.counts.astype(np.float32))


def inflected_table(observed: Observed, census: Census, most: int) -> WordTable:
    """The lemmas, and each other form with the row of its usual lemma."""
    ids = {lemma: i for i, lemma in enumerate(observed.lemmas)}
    rows = dict(ids)
    votes: Counter[tuple[str, str]] = Counter()
    for (word, lemma, _), count in census.uses.items():
        if word and lemma in ids:
            votes[word, lemma] += count
    for word, lemma in census.commonest(votes, len(votes)):
        rows.setdefault(word, ids[lemma])
    words = sorted(list(rows)[:most], key=lambda word: -census.forms[word])
    return WordTable(words, observed.rows[[rows[word] for word in words]])


def targets_in(table: WordTable, observed: Observed) -> Floats:
    """Phrase vectors carried into other word vectors' space, by the linear map that best carries the words."""
    ids = {word: i for i, word in enumerate(table.words)}
    shared = [row for row, lemma in enumerate(observed.lemmas) if lemma in ids]
    ours, theirs = observed.rows[shared], table.rows[[ids[observed.lemmas[row]] for row in shared]]
    mean = theirs.mean(axis=0)
    ridge = np.eye(ours.shape[1], dtype=np.float32)
    return unit(observed.targets @ np.linalg.solve(ours.T @ ours + ridge, ours.T @ (theirs - mean)) + mean)
