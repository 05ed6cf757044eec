"""The few rows of a reference that each query is compared with word by word."""

from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.matching.cost import Budget, bounded_pieces, steps_of
from phrasevec.matching.grams import Grams
from phrasevec.matching.records import Entries, Pairs
from phrasevec.matching.reference import Reference
from phrasevec.matching.word_lists import given_names
from phrasevec.search.sparse import Found
from phrasevec.text.forest import Layout

BY_MEANING, BY_SPELLING, KEPT = 12, 12, 12  # found by each search, and kept of both together

_LONGEST_NAME = 4  # words
_MOST_NAME_FORMS = 6
_LEAST_NAME_COSINE = 0.8


class Candidates(NamedTuple):
    """Several queries' candidates, end to end. No query has none, and none has an entry twice."""

    pairs: Pairs
    spelling_cosines: Floats
    rows: Ints  # as the reference knows them
    layout: Layout

    @property
    def queries(self) -> Ints:
        """The position of each query that has candidates."""
        return self.pairs.queries[self.layout.offsets[:-1]]


def find_candidates(
    reference: Reference,
    queries: Entries,
    grams: Grams,
    k: int,
    *,
    exclude_self: bool = False,
    budget: Budget | None = None,
) -> Candidates:
    """Search by meaning and by spelling, and keep the rows whose two cosines have the highest sum.

    A query's candidates do not depend on the other queries. They are in `k` groups, if there are so many.
    """
    records, depth = queries.records, k + exclude_self
    searched = [
        reference.by_meaning(records, max(depth, BY_MEANING)),
        reference.by_spelling(grams, records.blocks, BY_SPELLING),
    ]
    needed = [_by_nickname(reference, queries), *([reference.by_group(records, depth)] if reference.has_groups else [])]
    found = Found.concatenate([*needed, *searched])
    entries, places = reference.read(found.rows)
    forms = entries.records.forms[places]
    usable = np.flatnonzero(~queries.is_blank[found.queries] & entries.cells.kinds[places].any(axis=1))
    if exclude_self:
        usable = usable[forms[usable] != records.forms[found.queries[usable]]]
    usable = usable[
        np.unique(found.queries[usable] << 32 | np.unique(forms[usable], return_inverse=True)[1], return_index=True)[1]
    ]
    pairs = Pairs(queries, entries, found.queries[usable], places[usable])
    if budget:
        budget.spend(int(steps_of(pairs).sum()))
    by_spelling = spelling_cosines(grams, pairs.queries, entries, pairs.candidates)
    closeness = (pairs.cosines() + by_spelling).round(5)
    best = Found(pairs.queries, found.rows[usable], closeness)
    order = np.lexsort((best.rows, -closeness, best.queries))
    ranks = np.arange(len(order)) - best.queries[order].searchsorted(best.queries[order])
    kept = order[(ranks < max(k, KEPT)) | (usable[order] < sum(len(one.rows) for one in needed))]
    lists = Layout(np.unique(pairs.queries[kept], return_counts=True)[1])
    return Candidates(pairs.take(kept), by_spelling[kept], best.rows[kept], lists)


def spelling_cosines(asked: Grams, queries: Ints, listed: Entries, rows: Ints) -> Floats:
    """Compare the TF-IDF vector of each query with that of the row in the same place."""
    shared = np.empty(len(rows), np.float32)
    for piece in bounded_pieces(np.diff(asked.weights.indptr)[queries] + 3 * listed.words.letters[rows]):
        distinct, places = np.unique(rows[piece], return_inverse=True)
        shared[piece] = asked.shared_with(queries[piece], listed.words.spellings_of(distinct), places)
    shared /= np.sqrt(asked.squares[queries] * listed.squares[rows])
    return shared


def _by_nickname(reference: Reference, queries: Entries) -> Found:
    """Look for "Bill Smith" as "William Smith" too, which neither spelling nor meaning finds among many Smiths."""
    texts, other_forms = queries.words, given_names().other_forms
    owners = np.arange(len(texts)).repeat(texts.lengths)
    named = (texts.table.given_names[texts.words] >= 0) & (texts.lengths[owners] <= _LONGEST_NAME)
    asked, spellings = [], []
    for place in np.flatnonzero(named).tolist():
        words, position = texts.words_of(owners[place]), place - texts.offsets[owners[place]]
        for form in other_forms[words[position]][:_MOST_NAME_FORMS]:
            asked.append(owners[place])
            spellings.append("".join([*words[:position], form, *words[position + 1 :]]))
    positions = np.array(asked, np.int64)
    found = reference.by_spelling(Grams.of(spellings, reference.frequencies), queries.records.blocks[positions], 1)
    return found._replace(queries=positions[found.queries]).take(found.scores >= _LEAST_NAME_COSINE)
