"""Phrases in running text, each with the words around it."""

import math
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt

from phrasevec.arrays import Bools, Floats, Ints, ranges
from phrasevec.text.forest import Forest, Layout
from training.corpus.census import TagClasses
from training.corpus.forests import concatenate
from training.corpus.numbering import Numbered, Numbering
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.settings import Section
from training.words.skipgram import SkipGramSettings, chance_to_keep


class WindowSettings(Section):
    heads: Literal["nouns", "any"] = "nouns"
    longest: int = Field(default=2, ge=2, le=32)
    most: PositiveInt = 1_000_000


class Windows(NamedTuple):
    phrases: Forest
    contexts: NDArray[np.int32]  # a row of word ids for each phrase, padded with -1

    def around(self, batch: Ints) -> tuple[Ints, Ints]:
        """Each context word's place in the batch, and its id."""
        contexts = self.contexts[batch]
        return np.nonzero(contexts >= 0)[0], contexts[contexts >= 0].astype(np.int64)

    def select(self, rows: Ints) -> "Windows":
        return Windows(self.phrases.select(rows), self.contexts[rows])


def collect_windows(
    corpus: Corpus,
    numbering: Numbering,
    counts: Ints,
    classes: TagClasses,
    settings: WindowSettings,
    skipgram: SkipGramSettings,
) -> Windows:
    """An equal sample from each shard, so memory does not grow with the corpus."""
    cut = partial(
        _cut,
        numbering=numbering,
        may_head=numbering.is_tag(classes.nouns if settings.heads == "nouns" else numbering.tags.names),
        keep=chance_to_keep(counts, skipgram),
        longest=settings.longest,
        reach=skipgram.window,
        most=math.ceil(settings.most / len(corpus.shards)),
    )
    phrases, contexts = zip(*corpus.map("windows", cut), strict=True)
    return Windows(concatenate(phrases), np.concatenate(contexts))


def _cut(
    shard: ParsedShard, numbering: Numbering, may_head: Bools, keep: Floats, longest: int, reach: int, most: int
) -> Windows:
    text, rng = numbering(shard), np.random.default_rng(len(shard))
    usable = (text.words >= 0) & ~numbering.is_tag(["PUNCT"])[text.tags]
    found = np.hstack([_subtrees(text, length, usable, may_head) for length in range(2, longest + 1)])
    contexts = _contexts(text, found[0], found[1], keep, reach, rng)
    chosen = rng.permutation(np.flatnonzero((contexts >= 0).any(axis=1)))[:most]
    starts, lengths, roots = found[:, chosen]
    layout, positions = Layout(lengths), ranges(starts, lengths)
    is_root = positions == roots[layout.phrases]
    heads = layout.indices + np.where(is_root, 0, text.heads[positions] - positions)
    relations = np.where(is_root, numbering.relations.find("root"), text.relations[positions])
    return Windows(Forest(layout, text.words[positions], text.tags[positions], heads, relations), contexts[chosen])


def _subtrees(text: Numbered, length: int, usable: Bools, may_head: Bools) -> Ints:
    """The start, length and root of each run of words that hangs together: just one has its head elsewhere."""
    starts = np.arange(len(text.words) - length + 1)
    spans = starts[:, None] + np.arange(length)
    heads = text.heads[spans]
    loose = (heads < spans[:, :1]) | (heads > spans[:, -1:]) | (heads == spans)
    roots = starts + loose.argmax(axis=1)
    whole = (loose.sum(axis=1) == 1) & usable[spans].all(axis=1) & may_head[text.tags[roots]]
    return np.stack([starts, np.full_like(starts, length), roots])[:, whole]


def _contexts(
    text: Numbered, starts: Ints, lengths: Ints, keep: Floats, reach: int, rng: np.random.Generator
) -> NDArray[np.int32]:
    """As in word2vec: common words are thinned out, then each phrase looks between 1 and `reach` words each way."""
    kept = np.flatnonzero((text.words >= 0) & (rng.random(len(text.words)) < keep[text.words]))
    steps = np.arange(reach)
    places = np.hstack(
        [kept.searchsorted(starts)[:, None] - 1 - steps, kept.searchsorted(starts + lengths)[:, None] + steps]
    )
    positions = np.append(kept, -1)[places.clip(-1, len(kept))]
    near = np.tile(steps, 2) <= rng.integers(reach, size=(len(starts), 1))
    inside = (positions >= text.starts[starts, None]) & (positions < text.ends[starts, None])
    return np.where(near & inside, text.words[positions], -1).astype(np.int32)
