"""Character n-grams: a list's TF-IDF weights, and the index that finds rows by spelling."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Bools, Floats, Ints, offsets_of, ranges
from phrasevec.columns import chunks
from phrasevec.matching.words import WordList
from phrasevec.search.index import Hits
from phrasevec.text.hashing import Spellings, buckets

Numbers: TypeAlias = NDArray[np.signedinteger[Any]]

_SIZES = np.array([2, 3, 4])
_TEXTS_AT_ONCE = 4096
_POSTINGS_A_QUERY = 12_000  # so a query costs the same in a list of any length
_LOW_HALF = 2**31 - 1


@dataclass(frozen=True)
class GramSets:
    """Each text's distinct grams, in order."""

    owners: NDArray[np.int32]
    grams: NDArray[np.int32]
    offsets: Ints

    @classmethod
    def of(cls, texts: Iterable[WordList]) -> Self:
        owners, grams, count = [np.empty(0, np.int32)], [np.empty(0, np.int32)], 0
        for some in chunks(texts, _TEXTS_AT_ONCE):
            # With no spaces, "data base" and "database" are spelled alike.
            places, hashes = Spellings([text.spelling for text in some]).grams(_SIZES)
            keys = _distinct(_packed(places + count, buckets(hashes, 2**31)))
            owners.append((keys >> 31).astype(np.int32))
            grams.append((keys & _LOW_HALF).astype(np.int32))
            count += len(some)
        joined = np.concatenate(owners)
        return cls(joined, np.concatenate(grams), offsets_of(np.bincount(joined, minlength=count)))

    def __len__(self) -> int:
        return len(self.offsets) - 1


class Frequencies:
    """In how many of a list's texts each gram and each word occurs."""

    def __init__(self, size: int, grams: Numbers, gram_counts: Ints, word_counts: Counter[str]) -> None:
        self.size = size
        self.word_counts = word_counts
        self._grams, self._gram_counts = grams, gram_counts

    def __add__(self, other: Self) -> Self:
        grams, places = np.unique(np.concatenate([self._grams, other._grams]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self._gram_counts, other._gram_counts])).astype(np.int64)
        return type(self)(self.size + other.size, grams, counts, self.word_counts + other.word_counts)

    def idf(self, counts: Ints) -> Floats:
        weights: Floats = (1 + np.log((1 + self.size) / (1 + counts))).astype(np.float32)
        return weights

    def gram_weights(self, grams: Numbers) -> Floats:
        distinct, places = np.unique(grams, return_inverse=True)  # sorted, the search stays in the cache
        entries, found = _find(self._grams, distinct)
        counts = np.zeros(len(distinct), np.int64)
        counts[found] = self._gram_counts[entries[found]]
        return self.idf(counts)[places]


class GramOverlap(NamedTuple):
    cosine: Floats
    of_left: Floats  # the share of the left text's weight that the right one has too
    of_right: Floats


def gram_overlap(texts: Sequence[WordList], left: Ints, right: Ints, frequencies: Frequencies) -> GramOverlap:
    """For each pair of positions in `texts`."""
    sets = GramSets.of(texts)
    squares = frequencies.gram_weights(sets.grams) ** 2
    totals = np.bincount(sets.owners, squares, len(texts))
    counts = np.diff(sets.offsets)[left]
    pairs, entries = np.arange(len(left)).repeat(counts), ranges(sets.offsets[left], counts)
    _, found = _find(_packed(sets.owners, sets.grams), _packed(right[pairs], sets.grams[entries]))
    shared = np.bincount(pairs, squares[entries] * found, len(left))
    shares = shared / np.sqrt(totals[left] * totals[right]), shared / totals[left], shared / totals[right]
    return GramOverlap(*(share.astype(np.float32) for share in shares))


class GramIndex:
    """An inverted index of a list. It never changes, so any number of threads may search it."""

    def __init__(self, texts: Iterable[WordList], partitions: Ints | None = None) -> None:
        """With `partitions`, a row is found only by the queries of its own partition."""
        word_counts: Counter[str] = Counter()

        def counted() -> Iterator[WordList]:
            for text in texts:
                word_counts.update(set(text.words))
                yield text

        sets = GramSets.of(counted())
        self._keys, self._offsets, self._rows = inverted = _inverted(_keys(sets, partitions), sets.owners)
        grams, offsets, rows = inverted if partitions is None else _inverted(sets.grams, sets.owners)
        counts = np.diff(offsets)
        self.frequencies = Frequencies(len(sets), grams, counts, word_counts)
        squares = (self.frequencies.idf(counts) ** 2).repeat(counts)
        self._norms = np.sqrt(np.bincount(rows, squares, len(sets))).astype(np.float32)

    def search(
        self, queries: Sequence[WordList], k: int, allowed: Bools | None = None, partitions: Ints | None = None
    ) -> list[Hits]:
        """Each query's best `k` rows by TF-IDF cosine, as far as its rarest grams tell. `allowed` is read, not kept."""
        sets = GramSets.of(queries)
        squares = self.frequencies.gram_weights(sets.grams) ** 2
        norms = np.sqrt(np.bincount(sets.owners, squares, len(queries)))
        entries, found = _find(self._keys, _keys(sets, partitions))
        starts = self._offsets[entries]
        lengths = np.where(found, self._offsets.take(entries + 1, mode="clip") - starts, 0)
        order = np.lexsort((lengths, sets.owners))
        starts, lengths, weights = (
            starts[order],
            lengths[order],
            (squares / norms[sets.owners]).astype(np.float32)[order],
        )
        before = offsets_of(lengths)
        budget = _POSTINGS_A_QUERY * (1 if allowed is None or partitions is not None else _widening(allowed))
        lengths = np.minimum(lengths, budget - (before[:-1] - before[sets.offsets[sets.owners]])).clip(min=0)
        spans = map(slice, sets.offsets[:-1].tolist(), sets.offsets[1:].tolist())
        return [self._best(starts[span], lengths[span], weights[span], k, allowed) for span in spans]

    def _best(self, starts: Ints, lengths: Ints, weights: Floats, k: int, allowed: Bools | None) -> Hits:
        rows, terms = self._rows[ranges(starts, lengths)], np.arange(len(starts)).repeat(lengths)
        postings = _packed(rows, terms)
        postings = np.sort(postings if allowed is None else postings[allowed[rows]])
        if not len(postings):
            return Hits(postings, np.empty(0, np.float32))
        firsts = _run_starts(postings >> 31)
        found = postings[firsts] >> 31
        hits = Hits(found, np.add.reduceat(weights[postings & _LOW_HALF], firsts) / self._norms[found])
        if len(found) > k:
            hits = hits.take(hits.scores >= np.partition(hits.scores, -k)[-k])
        return hits.take(np.argsort(-hits.scores, kind="stable")[:k])


def _inverted(keys: Numbers, owners: Numbers) -> tuple[Numbers, Ints, Numbers]:
    """The distinct keys, where each one's rows start, and those rows."""
    postings = _packed(keys, owners)
    postings.sort()
    rows = postings.astype(np.int32) & _LOW_HALF
    postings >>= 31
    starts = _run_starts(postings)
    return postings[starts].astype(np.int32), np.append(starts, len(postings)), rows


def _widening(allowed: Bools) -> int:
    """Under a filter most postings are thrown away, so more of them are read."""
    return min(16, len(allowed) // max(1, int(np.count_nonzero(allowed))))


def _keys(sets: GramSets, partitions: Ints | None) -> Numbers:
    if partitions is None:
        return sets.grams
    return sets.grams ^ buckets(partitions.astype(np.uint64), 2**31).astype(np.int32)[sets.owners]


def _packed(high: Numbers, low: Numbers) -> Ints:
    """Two numbers below 2**31 as one, which sorts by the first."""
    packed = high.astype(np.int64)
    packed <<= 31
    packed |= low
    return packed


def _find(ordered: Numbers, wanted: Numbers) -> tuple[Ints, Bools]:
    """Where each wanted value is, and whether it is there at all."""
    if not len(ordered):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return places, ordered[places] == wanted


def _distinct(values: Ints) -> Ints:
    values = np.sort(values)
    return values[_run_starts(values)]


def _run_starts(ordered: Numbers) -> Ints:
    return np.flatnonzero(np.append(len(ordered) > 0, ordered[1:] != ordered[:-1]))
