"""The inverted index that finds a list's texts by their character n-grams."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from phrasevec.arrays import Bools, Floats, Ints, offsets_of, ranges, run_starts
from phrasevec.matching.frequencies import Frequencies, Numbers, Tally, find
from phrasevec.matching.grams import GRAM_BITS, Grams, gram_sets, runs_of
from phrasevec.matching.texts import Texts
from phrasevec.progress import track
from phrasevec.search.sparse import Found, best_of_rows
from phrasevec.text.hashing import buckets

_POSTINGS_A_QUERY, _POSTINGS_IN_A_LONG_LIST = 4000, 2000  # so a query costs the same in a list of any length
_POSTINGS_AT_ONCE = 500_000
_LONG_GRAM = 7
_LONG_GRAM_BITS = 22  # most occur once, so they share keys, or the keys would take more memory than the postings


class SpellingIndex:
    """An index never changes, so any number of threads may search it."""

    def __init__(
        self, parts: Iterable[Texts], blocks: Ints | None, *, is_long: bool, progress: bool | None = False
    ) -> None:
        """Index distinct texts, which come in parts. With `blocks`, a text is found only by queries of its own block.

        In a list that `is_long`, even a rare word's grams have thousands of texts. So longer grams are indexed too,
        and no gram keeps more texts than a query can read without a filter.

        The grams are made twice, a run at a time: first to count them, and then to put each text in its place.
        Sorting them all at once would take ten times the memory that the index does.
        """
        spellings, words, grams = list[str](), Tally(np.int64), Tally(np.int32)
        for texts in parts:
            spellings += texts.spellings.tolist()
            words.update(_distinct_words(texts))
        self._has_blocks, self._is_long = blocks is not None, is_long
        self._budget = _POSTINGS_IN_A_LONG_LIST if is_long else _POSTINGS_A_QUERY
        blocks = np.zeros(len(spellings), np.int64) if blocks is None else blocks
        keys, runs = Tally(np.int32) if self._has_blocks or is_long else grams, len(runs_of(spellings))
        for part, owners, some in track(gram_sets(spellings), "Counting", runs, shown=progress):
            grams.update(some)
            if keys is not grams:
                keys.update(self._keys_of(spellings[part], blocks[part], owners, some)[1])
        self.frequencies = Frequencies(len(spellings), [grams], [words])
        self._keys, self._counts = keys.values, keys.counts
        self._offsets = offsets_of(keys.counts.clip(max=self._budget) if is_long else keys.counts)
        self._texts = np.empty(self._offsets[-1], np.int32)
        self.squares = np.empty(len(spellings), np.float32)  # the squared length of each text's TF-IDF vector
        filled = np.zeros(len(self._keys), np.int32)
        for part, owners, some in track(gram_sets(spellings), "Indexing", runs, shown=progress):
            distinct, counts, holders = _inverted(owners, some)
            self.squares[part] = np.bincount(holders, self.frequencies.gram_idf(distinct).repeat(counts) ** 2)
            if keys is not grams:
                distinct, counts, holders = _inverted(*self._keys_of(spellings[part], blocks[part], owners, some))
            entries = self._keys.searchsorted(distinct)
            ends = self._offsets[entries] + filled[entries]
            taken = np.minimum(counts, self._offsets[entries + 1] - ends)
            self._texts[ranges(ends, taken)] = holders[ranges(offsets_of(counts)[:-1], taken)] + part.start
            filled[entries] += taken
        self._scales = self.squares**-0.5

    def search(self, queries: Grams, blocks: Ints, k: int, allowed: Bools | None = None) -> Found:
        """Find each query's best `k` allowed texts by TF-IDF cosine, as far as its rarest grams tell."""
        # Under a filter most postings are thrown away, so more of them are read.
        widening = 1 if allowed is None else min(16, max(1, len(allowed) // max(1, int(np.count_nonzero(allowed)))))
        budget, count = max(self._budget, 4 * k) * widening, len(queries.squares)
        owners, starts, lengths, weights = self._terms(queries, blocks, budget)
        scales = self._scales if allowed is None else self._scales * allowed

        def best(first: int, end: int) -> Found:
            terms = slice(*owners.searchsorted([first, end]))
            texts = self._texts[ranges(starts[terms], lengths[terms])]
            arrays = scales.take(texts), texts, offsets_of(lengths[terms]).astype(np.int32)
            postings = csr_array(arrays, shape=(len(lengths[terms]), len(scales)))
            bounds = owners[terms].searchsorted(np.arange(first, end + 1)).astype(np.int32)
            arrays = weights[terms], np.arange(postings.shape[0], dtype=np.int32), bounds
            return best_of_rows(csr_array(arrays, shape=(end - first, postings.shape[0])) @ postings, k, first)

        step = max(1, _POSTINGS_AT_ONCE // budget)
        return Found.concatenate([best(first, min(first + step, count)) for first in range(0, count, step)])

    def _terms(self, queries: Grams, blocks: Ints, budget: int) -> tuple[Ints, Ints, Ints, Floats]:
        """Choose each query's rarest keys. Give their queries, their postings' starts and lengths, and weights."""
        matrix = queries.weights
        owners = np.arange(len(queries.squares)).repeat(np.diff(matrix.indptr))
        owners, keys = self._keys_of(queries.spellings, blocks, owners, matrix.indices)
        entries, is_listed = find(self._keys, keys)
        counts = np.zeros(len(keys), np.int64)
        counts[is_listed] = self._counts[entries[is_listed]]
        weights = np.append(matrix.data, self.frequencies.idf(counts[matrix.nnz :]))
        order = np.argsort(owners << 32 | counts, kind="stable")
        owners, before = owners[order], offsets_of(counts[order])
        room = budget - (before[:-1] - before[offsets_of(np.bincount(owners))[owners]])
        lengths = np.minimum(counts[order], room)
        kept, owners, lengths = order[lengths > 0], owners[lengths > 0], lengths[lengths > 0]
        starts, ends = self._offsets[entries[kept]], self._offsets[entries[kept] + 1]
        lengths = np.minimum(lengths, ends - starts)  # a long list keeps only some of a common gram's texts
        return owners, starts, lengths, weights[kept] ** 2 / np.sqrt(queries.squares)[owners]

    def _keys_of(self, spellings: Sequence[str], blocks: Ints, owners: Numbers, grams: Numbers) -> tuple[Ints, Numbers]:
        """Give the text and the key of each of some texts' grams, followed by those of any long grams."""
        texts, keys = owners.astype(np.int64), grams
        for part, more_owners, more in gram_sets(spellings, [_LONG_GRAM], _LONG_GRAM_BITS) if self._is_long else ():
            texts, keys = np.append(texts, more_owners + part.start), np.append(keys, more + 2**GRAM_BITS)
        if self._has_blocks:
            keys = keys ^ buckets(blocks.astype(np.uint64), 2**GRAM_BITS).astype(np.int32)[texts]
        return texts, keys


def _distinct_words(texts: Texts) -> Ints:
    """List the spellings of each text's words, with none twice for one text."""
    spellings, places = np.unique(texts.table.spellings, return_inverse=True)
    held = np.sort(np.arange(len(texts)).repeat(texts.lengths) << 32 | places[texts.words])
    found: Ints = spellings[held[run_starts(held)] & 2**32 - 1]
    return found


def _inverted(owners: Numbers, keys: Numbers) -> tuple[Numbers, Ints, Numbers]:
    """Return the distinct keys, how many texts each has, and those texts."""
    postings = np.sort(keys.astype(np.int64) << 32 | owners)
    holders = postings.astype(np.int32)
    postings >>= 32
    starts = run_starts(postings)
    return postings[starts].astype(np.int32), np.diff(starts, append=len(postings)), holders
