"""What a build finds out about its own model, with no labels, before it hands the model over."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from phrasevec.arrays import Floats, unit
from phrasevec.embedder import Embedder
from phrasevec.search.lexicon import Lexicon
from phrasevec.text.phrase import Phrase
from training.build.corpus_stages import CorpusStages
from training.corpus.trees import Words
from training.evaluation.figures import Figure, Sampled, mean, mean_of
from training.evaluation.report import Estimate

_MOST_MEAN_COSINE = 0.8
_LEAST_COVERAGE = 50
_LEAST_PAIRS = 10
_MARGIN = 3  # points: a smaller gap to `add`, or to chance, does not count
_SAMPLED_WORDS = 1000
_QUERIES, _NEIGHBOURS = 4, 3
_REMEDY = "Give more text, train for longer, or bring other --vectors"


class ComposerCheck(BaseModel):
    """How often a held-out phrase is nearer to a related one than to an unrelated one, out of 100. Chance is 50."""

    same_head: float
    same_sentence: float
    against_add: Estimate  # the mean of the two, less add's
    mean_cosine: float  # of unrelated phrases

    @property
    def is_worse_than_add(self) -> bool:
        return self.against_add.high < 0 and self.against_add.value < -_MARGIN


class Checks(BaseModel):
    word_mean_cosine: float
    coverage: float | None = None  # the percentage of the corpus's tokens that have a row
    held_out_pairs: int = 0
    composers: dict[str, ComposerCheck] = {}
    neighbours: dict[str, list[str]] = {}

    def default_composer(self, wanted: str) -> str:
        return "add" if wanted in self.composers and self.composers[wanted].is_worse_than_add else wanted

    def warnings(self, wanted: str) -> Iterator[str]:
        """`wanted` is the recipe's default composer."""
        default = self.default_composer(wanted)
        if self.word_mean_cosine > _MOST_MEAN_COSINE:
            yield f"the words are nearly all alike: their mean cosine is {self.word_mean_cosine:.2f}. {_REMEDY}"
        if self.coverage is None:  # there was no corpus
            return
        if self.coverage < _LEAST_COVERAGE:
            yield f"only {self.coverage:.0f}% of the corpus has a vector. Raise words.most, or bring other --vectors"
        if not self.composers:
            yield "the corpus has too few phrases to check the composers on. Give more text"
            return
        if default != wanted:
            yield (
                f"{wanted} is clearly worse than add on held-out phrases, so add is now this model's default composer. "
                f"Give {wanted} more examples, or a lower rate"
            )
        if (check := self.composers[default]).same_sentence < 50 + _MARGIN:
            yield f"{default} hardly tells phrases of one sentence from unrelated ones. {_REMEDY}"
        if check.mean_cosine > _MOST_MEAN_COSINE >= self.word_mean_cosine:
            yield f"{default} makes phrases nearly all alike: their mean cosine is {check.mean_cosine:.2f}. {_REMEDY}"

    def lines(self) -> Iterator[str]:
        yield f"Spread: random words have a mean cosine of {self.word_mean_cosine:.2f}."
        if self.coverage is not None:
            yield f"Coverage: {self.coverage:.1f}% of the corpus's tokens have a vector."
        if self.composers:
            yield f"Held out: how often {self.held_out_pairs:,} related pairs beat unrelated ones; chance is 50."
            yield f"  {'':12} same head  same sentence  mean cosine  against add"
        for name, check in self.composers.items():
            figures = f"{check.same_head:9.1f}  {check.same_sentence:13.1f}  {check.mean_cosine:11.2f}"
            verdict = f"{check.against_add}{', clearly worse' * check.is_worse_than_add}" * (name != "add")
            yield f"  {name:12} {figures}  {verdict}".rstrip()
        yield "Neighbours:"
        yield from (f"  {query}: {', '.join(found)}" for query, found in self.neighbours.items())


def check_model(embedder: Embedder, text: CorpusStages | None) -> Checks:
    """The model must have the plain sum, named `add`."""
    vocabulary = embedder.vocabulary
    sample = np.random.default_rng(0).permutation(len(vocabulary.words))[:_SAMPLED_WORDS]
    checks = Checks(word_mean_cosine=_mean_cosine(vocabulary.rows[sample]))
    if not text:
        return checks
    checks.coverage = round(100 * float(text.census.counts(vocabulary.words).sum()) / text.census.forms.total(), 1)
    checks.held_out_pairs = sum(map(len, text.probes))
    if min(map(len, text.probes)) < _LEAST_PAIRS:
        return checks
    wins = {name: [_wins(embedder, name, pairs) for pairs in text.probes] for name in embedder.composers}
    for name, (same_head, same_sentence) in wins.items():
        checks.composers[name] = ComposerCheck(
            same_head=round(same_head.value, 1),
            same_sentence=round(same_sentence.value, 1),
            against_add=Estimate.of(mean_of(wins[name]).minus(mean_of(wins["add"]))),
            mean_cosine=_mean_cosine(embedder.embed((Phrase(first) for first, _ in text.probes.same_head), name)),
        )
    return checks


def find_neighbours(embedder: Embedder) -> dict[str, list[str]]:
    """Of some common phrases or, if the lexicon has none, words."""
    entries = ([text for text in embedder.lexicon if " " in text] or embedder.lexicon)[:200]
    queries = entries[:: len(entries) // _QUERIES + 1]
    batch, lexicon, composer = embedder.batch(queries), Lexicon(embedder), embedder.choose(None)
    found = lexicon.nearest(batch, unit(embedder.compose(batch)), composer, _NEIGHBOURS, distinct=True)
    return {query: [lexicon.texts[row] for row in hits.rows] for query, hits in zip(queries, found, strict=True)}


def _wins(embedder: Embedder, composer: str, pairs: Sequence[tuple[Words, Words]]) -> Sampled:
    """Each phrase's partner against every other pair's. A tie counts half."""
    first, second = (unit(embedder.embed(map(Phrase, side), composer)) for side in zip(*pairs, strict=True))
    scores = first @ second.T
    signs = np.sign(scores.diagonal()[:, None] - scores).sum(axis=1) / (len(pairs) - 1)
    return Figure([tuple(map(" ".join, pair)) for pair in pairs], mean((1 + signs) / 2)).sampled


def _mean_cosine(vectors: Floats) -> float:
    """Over all pairs of different rows."""
    count, total = len(vectors), unit(vectors).sum(axis=0)
    return round(float(total @ total - count) / (count * (count - 1)), 3)
