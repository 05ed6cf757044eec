"""Dual Space's two matrices: words by nearby nouns, and words by verb patterns. Each is positive PMI, then an SVD."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.model.manifest import Description
from training.corpus.census import Census
from training.corpus.numbering import Numbering
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.words.counts.counting import pmi

MOST_FACTORS = 600
_MOST_WORDS = 200_000
_MOST_COLUMNS = 50_000
_SURVEYED_SHARDS = 20  # the columns are the commonest contexts of these
_REACH = 3  # words to each side
_SPELLED_OUT = ("ADP", "AUX", "PART", "SCONJ")  # between a word and its verb; any other word is just its tag


class Factors(NamedTuple):
    left: Floats  # a row for each word
    values: Floats  # falling


@dataclass(frozen=True)
class _Contexts:
    forms: Numbering
    lemmas: Numbering
    is_noun: Bools

    def __call__(self, shard: ParsedShard) -> list[Ints]:
        """For domains, then for functions: a column for each word and context that meet, the context as a number."""
        words, text = self.forms(shard).words, self.lemmas(shard)
        is_spelled = self.lemmas.is_tag(_SPELLED_OUT)[text.tags] & (text.words >= 0)
        symbols = 1 + np.where(is_spelled, len(self.lemmas.tags) + text.words, text.tags)
        base, is_verb = 1 + len(self.lemmas.tags) + self.lemmas.words, self.lemmas.is_tag(["VERB"])[text.tags]
        domains, functions = [], []
        for side, step in enumerate((-1, 1)):
            seeks_noun = seeks_verb = words >= 0
            gap = spelled_gap = np.zeros_like(words)
            for distance in range(1, _REACH + 1):
                near = np.arange(len(words)) + step * distance
                inside = (near >= text.starts) & (near < text.ends)
                near = near.clip(0, len(words) - 1)
                lemmas, noun, verb = text.words[near], self.is_noun[text.tags[near]], is_verb[near]
                domains.append(np.stack([words, lemmas])[:, seeks_noun & inside & noun & (lemmas >= 0)])
                # "boat will soon sail" gives the verb and its side alone, then with `will`, then with `will ADV`.
                found = seeks_verb & inside & verb & (lemmas >= 0)
                for between, is_new in ((0, found), (spelled_gap, spelled_gap > 0), (gap, gap != spelled_gap)):
                    functions.append(np.stack([words, 2 * (between * base + lemmas) + side])[:, found & is_new])
                seeks_noun, seeks_verb = seeks_noun & ~noun, seeks_verb & ~verb
                gap = gap * base + symbols[near]
                spelled_gap = np.where(is_spelled[near], spelled_gap * base + symbols[near], spelled_gap)
        return [np.hstack(domains), np.hstack(functions)]


def dual_factors(corpus: Corpus, census: Census, description: Description) -> tuple[list[str], Factors, Factors]:
    """The words, and the factors of their domains and of their functions."""
    words, lemmas = (census.commonest(counts, _MOST_WORDS) for counts in (census.forms, census.lemmas()))
    forms = Numbering(words, description)
    contexts = _Contexts(forms, Numbering(lemmas, description, lemmas=True), forms.is_tag(census.classes.nouns))
    surveyed = zip(*corpus.map("dual space, contexts", contexts, _SURVEYED_SHARDS), strict=True)
    columns = [_commonest(np.concatenate([cells[1] for cells in space])) for space in surveyed]
    totals = [csr_array((len(words), len(each)), dtype=np.float32) for each in columns]
    for parts in corpus.map("dual space, counts", partial(_count, contexts=contexts, columns=columns)):
        totals = [total + part for total, part in zip(totals, parts, strict=True)]
    domain, function = map(_factorise, totals)
    return words, domain, function


def _commonest(contexts: Ints) -> Ints:
    """Sorted, and ending in one that no context reaches."""
    distinct, counts = np.unique(contexts, return_counts=True)
    return np.append(np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_COLUMNS]]), np.iinfo(np.int64).max)


def _count(shard: ParsedShard, contexts: _Contexts, columns: list[Ints]) -> list[csr_array]:
    matrices = []
    for (words, found), listed in zip(contexts(shard), columns, strict=True):
        places = listed.searchsorted(found)
        cells = np.stack([words, places])[:, listed[places] == found].astype(np.int32)
        matrices.append(
            coo_array((np.ones(cells.shape[1], np.float32), cells), (contexts.forms.words, len(listed))).tocsr()
        )
    return matrices


def _factorise(counts: csr_array) -> Factors:
    """A randomised SVD (Halko, Martinsson and Tropp 2011), with three power iterations."""
    seen = np.maximum(counts.sum(axis=0, dtype=np.float64), 1)
    matrix = pmi(counts, seen / seen.sum(), "positive")
    basis = np.random.default_rng(0).standard_normal(
        (matrix.shape[1], min(MOST_FACTORS + 20, *matrix.shape)), np.float32
    )
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    projected = matrix @ basis
    squares, rotation = (part[..., ::-1][..., :MOST_FACTORS] for part in np.linalg.eigh(projected.T @ projected))
    values = np.sqrt(np.maximum(squares, 1e-6 * squares[0] + 1e-12))
    return Factors(projected @ rotation / values, values)
