"""Dual Space's two matrices: words by nearby nouns, and words by verb patterns. Each is positive PMI, then an SVD."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array

from phrasevec.arrays import Floats
from training.corpus.census import Census
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.corpus.trees import Treebank
from training.words.counts.counting import pmi

Cells: TypeAlias = list[tuple[str, str]]  # a word and one of its contexts

MOST_FACTORS = 600
_MOST_COLUMNS = 50_000
_SURVEYED_SHARDS = 20  # the columns are the commonest contexts of these
_REACH = 3  # words to each side
_SPELLED_OUT = ("ADP", "AUX", "PART", "SCONJ")  # between a word and its verb; any other word is just its tag


class Factors(NamedTuple):
    left: Floats  # a row for each word
    values: Floats  # falling


def dual_factors(corpus: Corpus, census: Census, splits_text: bool) -> tuple[list[str], Factors, Factors]:
    """The words, and the factors of their domains and of their functions. Every word that occurs twice has a row."""
    words = [word for word, count in census.forms.most_common() if count > 1]
    contexts = partial(_contexts, nouns=census.classes.nouns, splits_text=splits_text)
    seen: list[Counter[str]] = [Counter(), Counter()]
    for shard in corpus.map("dual space, contexts", contexts, _SURVEYED_SHARDS):
        for counts, cells in zip(seen, shard, strict=True):
            counts.update(context for _, context in cells)
    columns = [{context: i for i, (context, _) in enumerate(counts.most_common(_MOST_COLUMNS))} for counts in seen]
    count = partial(_count, contexts=contexts, rows={word: i for i, word in enumerate(words)}, columns=columns)
    totals = [csr_array((len(words), max(len(each), 1)), dtype=np.float32) for each in columns]
    for parts in corpus.map("dual space, counts", count):
        totals = [total + part for total, part in zip(totals, parts, strict=True)]
    domain, function = map(_factorise, totals)
    return words, domain, function


def _contexts(shard: ParsedShard, nouns: list[str], splits_text: bool) -> list[Cells]:
    """Each word with the nearest noun on each side of it, and each word with the patterns of the nearest verbs."""
    bank = Treebank(shard, splits_text=splits_text)
    domains: Cells = []
    functions: Cells = []
    for position, word in enumerate(bank.words):
        for step in (-1, 1):
            near = [i for i in range(position + step, position + step * (_REACH + 1), step) if 0 <= i < len(bank)]
            near = [i for i in near if bank.sentence_ids[i] == bank.sentence_ids[position]]
            domains += [(word, bank.lemmas[i]) for i in near if bank.tags[i] in nouns][:1]
            functions += ((word, pattern) for pattern in _patterns(bank, near, step))
    return [domains, functions]


def _patterns(bank: Treebank, near: list[int], step: int) -> Iterator[str]:
    """For "boat will soon sail": the verb and its side alone, then with `will`, then with `will ADV`."""
    for distance, verb in enumerate(near):
        if bank.tags[verb] == "VERB":
            between = [bank.lemmas[i] if bank.tags[i] in _SPELLED_OUT else bank.tags[i] for i in near[:distance]]
            spelled = [bank.lemmas[i] for i in near[:distance] if bank.tags[i] in _SPELLED_OUT]
            yield from dict.fromkeys(" ".join([str(step), *gap, bank.lemmas[verb]]) for gap in ([], spelled, between))
            return


def _count(
    shard: ParsedShard,
    contexts: Callable[[ParsedShard], list[Cells]],
    rows: dict[str, int],
    columns: list[dict[str, int]],
) -> list[csr_array]:
    matrices = []
    for cells, listed in zip(contexts(shard), columns, strict=True):
        found = np.array([(rows[a], listed[b]) for a, b in cells if a in rows and b in listed], np.int32).reshape(-1, 2)
        matrices.append(coo_array((np.ones(len(found), np.float32), found.T), (len(rows), max(len(listed), 1))).tocsr())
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
