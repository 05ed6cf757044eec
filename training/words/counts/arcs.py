"""The thesis's phrases: two words joined by an arc, often enough to have a vector of their own."""

from functools import partial
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Ints
from phrasevec.text.forest import Forest, Layout
from training.corpus.numbering import Numbered, Numbering
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.corpus.tally import add_up


class Arcs(NamedTuple):
    lefts: Ints  # positions in the shard
    rights: Ints
    pairs: Ints  # one number for the two words


class Phrases(NamedTuple):
    """In the order of `pairs`."""

    pairs: Ints
    trees: Forest  # each as it is most often parsed
    counts: Ints


def arcs_of(text: Numbered, numbering: Numbering) -> Arcs:
    """Those between listed words, however far apart: "fight" is seldom right beside "war"."""
    usable = (text.words >= 0) & ~numbering.is_tag(["PUNCT"])[text.tags]
    words = np.flatnonzero(usable & usable[text.heads] & (text.heads != np.arange(len(usable))))
    lefts, rights = np.minimum(words, text.heads[words]), np.maximum(words, text.heads[words])
    return Arcs(lefts, rights, text.words[lefts] * numbering.words + text.words[rights])


def choose_phrases(
    corpus: Corpus, numbering: Numbering, wanted: Bools, least_count: int, most: int, most_others: int
) -> Phrases:
    """The commonest pairs whose two tags index a true cell of `wanted`, and the commonest of the others."""
    counted = add_up(corpus.map("phrases", partial(_count_arcs, numbering=numbering)), corpus.workspace.folder)
    codes, counts = (np.fromiter(column, np.int64, len(counted)) for column in (counted, counted.values()))
    pairs = np.unravel_index(codes, _shape(numbering))[0]
    order = np.lexsort((codes, -counts, pairs))
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    codes, counts = codes[order][firsts], np.add.reduceat(counts[order], firsts)

    _, left_tags, right_tags, _, _ = np.unravel_index(codes, _shape(numbering))
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least_count)]
    content = wanted[left_tags, right_tags][ranked]
    chosen = np.sort(np.concatenate([ranked[content][:most], ranked[~content][:most_others]]))
    return _phrases(codes[chosen], counts[chosen], numbering)


def _shape(numbering: Numbering) -> tuple[int, ...]:
    """An arc's code packs its pair, its two tags, its relation and the side of its head."""
    return numbering.words**2, len(numbering.tags), len(numbering.tags), len(numbering.relations), 2


def _count_arcs(shard: ParsedShard, numbering: Numbering) -> dict[int, int]:
    text = numbering(shard)
    lefts, rights, pairs = arcs_of(text, numbering)
    head_is_right = text.heads[lefts] == rights
    relations = text.relations[np.where(head_is_right, lefts, rights)]
    facts = pairs, text.tags[lefts], text.tags[rights], relations, head_is_right.astype(np.int64)
    codes, counts = np.unique(np.ravel_multi_index(facts, _shape(numbering)), return_counts=True)
    return dict(zip(codes.tolist(), counts.tolist(), strict=True))


def _phrases(codes: Ints, counts: Ints, numbering: Numbering) -> Phrases:
    pairs, left_tags, right_tags, relations, head_sides = np.unravel_index(codes, _shape(numbering))
    layout = Layout(np.full(len(codes), 2))
    heads = layout.starts + head_sides.repeat(2)
    trees = Forest(
        layout,
        words=np.stack(np.divmod(pairs, numbering.words), axis=1).ravel(),
        tags=np.stack([left_tags, right_tags], axis=1).ravel(),
        heads=heads,
        relations=np.where(heads == layout.indices, numbering.relations.find("root"), relations.repeat(2)),
    )
    return Phrases(pairs, trees, counts)
