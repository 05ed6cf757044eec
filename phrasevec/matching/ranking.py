"""Putting each query's candidates in order, by the scorer or by cosine alone. No query's order depends on another."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.matching.candidates import KEPT, Candidates, find_candidates
from phrasevec.matching.comparison import Comparison, compare
from phrasevec.matching.cost import Budget
from phrasevec.matching.features import Features
from phrasevec.matching.matcher import Matcher, Splitter
from phrasevec.matching.records import Fields, Records, is_empty
from phrasevec.matching.reference import ListReference, Reference
from phrasevec.matching.rivals import Rivals, compare_rivals, standings
from phrasevec.matching.scorer import stacked
from phrasevec.search.index import SCORE_DECIMALS
from phrasevec.text.forest import Layout

# What is kept of a query's best candidate, to judge later whether it is an answer at all.
EVIDENCE = """
    top_share logit text_logit logit_lead meaning_cosine spelling_cosine same_spelling no_extra_words
    extra_words_on_both_sides number_differs word_replaced query_paired_share candidate_paired_share query_words
    query_same_weight query_name_share query_known_share query_extra_words candidate_extra_words nearest_rival
    support list_size several_columns
""".split()  # noqa: SIM905

_PAIRS_AT_ONCE, _COLUMNS_AT_ONCE = 6144, 8


class Option(NamedTuple):
    """A row that could be a query's answer."""

    row: int
    key: Hashable  # its group, or else the row itself
    score: float  # the cosine
    share: float = 0  # the chance that it is the answer, if any of the query's candidates is
    ties: int = 1
    is_confirmed: bool = False
    copy_of: int | None = None  # the first of the equal rows that are one answer with this, if there are several


class Ranking(NamedTuple):
    """One query's options, best first."""

    options: list[Option]
    form: int = 0  # of the query
    logit: float = 0  # that one of its candidates is the answer, if queries have one as often as in training
    evidence: Floats | None = None  # a ranking by cosine has none


class Compared(NamedTuple):
    """Some queries' candidates, with all that the scorer reads."""

    candidates: Candidates
    comparison: Comparison
    rivals: Rivals


def compare_candidates(
    splitter: Splitter,
    reference: Reference,
    queries: Records,
    k: int,
    *,
    exclude_self: bool = False,
    budget: Budget | None = None,
) -> Iterator[tuple[int, Compared]]:
    """Yield runs of queries, each with the position of its first. Training sees its examples through this too."""
    step = max(1, _PAIRS_AT_ONCE // (max(k, KEPT) * (1 + queries.width // _COLUMNS_AT_ONCE)))
    for start in range(0, len(queries), step):
        entries, grams = splitter.entries(queries.take(slice(start, start + step)), reference.frequencies)
        candidates = find_candidates(reference, entries, grams, k, exclude_self=exclude_self, budget=budget)
        if len(candidates.rows):
            pairs, cosines = candidates.pairs, candidates.spelling_cosines
            comparison, paired = compare(pairs, cosines, reference.frequencies, reference.columns, splitter.meanings)
            yield (
                start,
                Compared(candidates, comparison, compare_rivals(pairs, comparison.features, paired, candidates.layout)),
            )


def list_features(scored: Comparison, logits: Floats, rivals: Rivals, lists: Layout) -> Features:
    return scored.features | rivals.features | standings(rivals, logits, lists)


def summarise(features: Features, logits: Floats, lists: Layout) -> tuple[Ints, np.ndarray, np.ndarray, Floats]:
    """Give the pairs in order, best first for each query; each pair's share; and each query's logit and evidence."""
    odds = np.exp(logits.astype(float).clip(-50, 50))
    totals = np.add.reduceat(odds, lists.offsets[:-1])
    order, shares = np.lexsort((-odds, lists.phrases)), odds / totals[lists.phrases]
    best, features = order[lists.offsets[:-1]], features | {"top_share": shares}
    return order, shares, np.log(totals), stacked({name: features[name][best] for name in EVIDENCE}, EVIDENCE)


def rank_by_scorer(
    matcher: Matcher,
    reference: Reference,
    queries: Records,
    depth: int,
    *,
    exclude_self: bool,
    budget: Budget | None,
) -> list[Ranking]:
    """Give each query up to `depth` options."""
    rankings, scorer = [Ranking([])] * len(queries), matcher.scorer
    for start, (candidates, comparison, rivals) in compare_candidates(
        matcher, reference, queries, depth, exclude_self=exclude_self, budget=budget
    ):
        pairs, lists = candidates.pairs, candidates.layout
        features = list_features(*comparison.scored(scorer.pair, scorer.record), rivals, lists)
        order, shares, logits, evidence = summarise(features, scorer.list(features), lists)
        scores = pairs.cosines().astype(float).round(SCORE_DECIMALS)
        columns = candidates.rows, pairs.right.records.forms[pairs.candidates], scores, shares
        entries = list(zip(*(column[order].tolist() for column in columns), strict=True))
        bounds, forms = lists.offsets.tolist(), pairs.left.records.forms.tolist()
        for i, (query, logit) in enumerate(zip(candidates.queries.tolist(), logits.tolist(), strict=True)):
            options = _options(reference, queries.fields[start + query], entries[bounds[i] : bounds[i + 1]], depth)
            rankings[start + query] = Ranking(options, forms[query], logit, evidence[i])
    return rankings


def rank_by_cosine(reference: ListReference, queries: Records, depth: int, *, exclude_self: bool) -> list[Ranking]:
    groups, listed, rankings = reference.groups, reference.records.fields, []
    for query, hits in zip(queries.fields, reference.nearest(queries, depth, exclude_self=exclude_self), strict=True):
        found = [] if is_empty(query) else [(row, score) for row, score in hits.pairs() if not is_empty(listed[row])]
        rankings.append(
            Ranking([Option(row, row if groups is None else int(groups[row]), score) for row, score in found])
        )
    return rankings


def _options(
    reference: Reference, query: Fields, entries: Iterable[tuple[int, int, float, float]], depth: int
) -> list[Option]:
    """Answers that tie split their entry's share. A group has the sum of its entries', and shows the likeliest."""
    found: dict[Hashable, Option] = {}
    for row, form, score, share in entries:
        if (
            len(found) >= depth
            and not reference.has_groups
            and sorted(one.share for one in found.values())[-depth] >= share
        ):
            break
        copies = reference.copies(row, form, query, max(depth, KEPT))  # a later group may have the larger sum
        first = copies.rows[0] if copies.ties == 1 and len(copies.rows) > 1 else None
        for copy, key in zip(copies.rows, copies.keys, strict=True):
            best = found.get(key) or Option(copy, key, score, 0, copies.ties, copy_of=first)
            found[key] = best._replace(share=best.share + share / copies.ties)
    return sorted(found.values(), key=lambda option: -option.share)[:depth]
