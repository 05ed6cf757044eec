"""One run of `dedupe`, for every front end: find the pairs, judge them, and group the rows."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, starmap
from typing import NamedTuple, NotRequired, TypeVar

import numpy as np
from typing_extensions import TypedDict

from phrasevec.arrays import Floats, Ints, numbered, sigmoid
from phrasevec.matching.columns import Agreement
from phrasevec.matching.comparison import Comparison, compare
from phrasevec.matching.cost import Budget, steps_of
from phrasevec.matching.duplicates.evidence import PLAUSIBLE_LOGIT, FirstRound, ListEvidence
from phrasevec.matching.duplicates.grouping import link
from phrasevec.matching.duplicates.neighbours import Links, meant_alike, oriented, spelled_alike
from phrasevec.matching.matcher import Matcher
from phrasevec.matching.records import Fields, Pairs, is_empty
from phrasevec.matching.reference import ListReference
from phrasevec.matching.search import Method
from phrasevec.matching.words import WordList, is_number
from phrasevec.parallel import parallel_map
from phrasevec.progress import track
from phrasevec.search.index import SAME_SCORE, SCORE_DECIMALS

T = TypeVar("T")
R = TypeVar("R")

DEFAULT_CONFIDENCE, DEFAULT_SCORE = 0.9, 0.9
LEAST_POSSIBLE = 0.1  # the confidence from which a pair that stays apart is offered for review

_ROWS_AT_ONCE, _PAIRS_AT_ONCE = 256, 1024
_WORDING = [
    ("different:", (Agreement.DIFFERENT, Agreement.PARTLY)),
    ("nearly the same:", (Agreement.NEARLY,)),
    ("empty:", (Agreement.UNKNOWN,)),
]


@dataclass(frozen=True, kw_only=True)
class DedupeOptions:
    method: Method = Method.HYBRID
    min_confidence: float | None = None
    min_score: float | None = None  # the least cosine with the group's first row
    any_numbers: bool = False
    explain: bool = False  # give a reason with each possible pair


class PossiblePair(TypedDict):
    """Two rows that may be duplicates, but were not joined. The ids are their positions."""

    id: int
    other_id: int
    confidence: float
    reason: NotRequired[str]
    text: NotRequired[str]  # these two are for Python, where they let a review outlast a change of order
    other_text: NotRequired[str]


class Duplicates(NamedTuple):
    firsts: Ints  # for each row, the first row of its group
    scores: Floats  # its cosine with that row
    confidences: Floats  # of its surest pair with another row of its group; 1 for the first
    possible: Links  # the likeliest pair between each two groups that may be one, most likely first
    reasons: Sequence[str] = ()  # why each of those is apart, if that was asked

    def among(self, positions: Ints, count: int) -> "Duplicates":
        """Place the rows at these positions among `count`. The others stand alone, and have no figures."""
        firsts, figures = np.arange(count), np.full((2, count), np.nan, np.float32)
        firsts[positions], figures[:, positions] = positions[self.firsts], (self.scores, self.confidences)
        possible = Links(positions[self.possible.left], positions[self.possible.right], self.possible.strengths)
        return Duplicates(firsts, figures[0], figures[1], possible, self.reasons)

    def numbers(self) -> list[int]:
        """Number the groups from 1, in the order that they first appear."""
        return [number + 1 for number in numbered(self.firsts.tolist()).tolist()]

    def members(self) -> dict[int, list[int]]:
        """List the rows of each group, under its first row and in the order that groups first appear."""
        groups: dict[int, list[int]] = {}
        for row, first in enumerate(self.firsts.tolist()):
            groups.setdefault(first, []).append(row)
        return groups

    def possible_pairs(self) -> list["PossiblePair"]:
        pairs = zip(*(column.tolist() for column in self.possible), strict=True)
        found = [PossiblePair(id=left, other_id=right, confidence=confidence) for left, right, confidence in pairs]
        for pair, reason in zip(found, self.reasons, strict=False):
            pair["reason"] = reason
        return found


class DuplicateSearch:
    """Run `steps` to its end, and then ask for the `groups`."""

    def __init__(
        self, matcher: Matcher, reference: ListReference, options: DedupeOptions, budget: Budget | None = None
    ) -> None:
        self._options, self._budget, records = options, budget, reference.records
        self._by_cosine = options.method is Method.COSINE
        if self._by_cosine and not options.any_numbers:  # size 9 is very near to size 10
            blocks = [
                hash((block, *_numbers(matcher.words_of(text))))
                for block, text in zip(records.blocks.tolist(), records.texts, strict=True)
            ]
            records = replace(records, blocks=np.array(blocks, np.int64))
            reference = ListReference(matcher, records, progress=reference.progress)
        elif options.any_numbers:
            matcher = Matcher(matcher.embedder, matcher.scorer, keeps_numbers=False)
            reference = ListReference(matcher, records, progress=reference.progress)
        self._matcher, self._reference = matcher, reference
        _, firsts, entries = np.unique(records.forms, return_index=True, return_inverse=True)
        is_blank = np.fromiter(map(is_empty, records.fields), bool, len(records))[firsts]
        self._entries = np.where(is_blank[entries], np.arange(len(records)), firsts[entries])  # each row's first copy
        rows = np.sort(firsts[~is_blank])
        self._parts = [rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE)]
        self._links, self._agreements = Links.of([]), np.empty((0, records.width), np.int8)

    def steps(self) -> Iterator[None]:
        """Do the work a little at a time, so that a caller can let other work in."""
        yield from self._find()
        if not self._by_cosine and len(self._links.left):
            yield from self._judge()

    def groups(
        self, names: Sequence[str], confirmed: Sequence[tuple[int, int]] = (), rejected: Sequence[tuple[int, int]] = ()
    ) -> Duplicates:
        """Group the rows, given the pairs that people have judged. `names` are those of the compared columns."""
        options, vectors, links = self._options, self._reference.records.vectors, self._links
        min_score = DEFAULT_SCORE if self._by_cosine and options.min_score is None else options.min_score
        threshold = DEFAULT_CONFIDENCE if options.min_confidence is None else options.min_confidence
        entries = _parted(self._entries, self._reference.records.fields, rejected)
        confirmed, rejected = (
            [(int(entries[a]), int(entries[b])) for a, b in pairs] for pairs in (confirmed, rejected)
        )

        def is_near(first: int, rows: list[int]) -> bool:
            return min_score is None or bool((vectors[rows] @ vectors[first]).min() >= min_score - SAME_SCORE)

        bar = min_score - SAME_SCORE if self._by_cosine and min_score is not None else threshold
        firsts = link(len(entries), links, bar, confirmed=confirmed, rejected=rejected, may_join=is_near)[entries]
        within = links.take(firsts[links.left] == firsts[links.right])
        confidences = (firsts == np.arange(len(firsts))).astype(np.float32)
        np.maximum.at(confidences, np.concatenate(within[:2]), np.tile(within.strengths, 2))
        confidences[np.array(confirmed, np.int64).ravel()] = 1
        scores = np.concatenate(
            [
                np.vecdot(vectors[part], vectors[firsts[part]])
                for part in np.array_split(np.arange(len(firsts)), 1 + len(firsts) // 4096)
            ]
        )
        possible = Links.of([]) if self._by_cosine else _possible(links, firsts, rejected)
        reasons = list(self._reasons(possible, names, threshold)) if options.explain else []
        return Duplicates(firsts, scores.clip(-1, 1).round(SCORE_DECIMALS), confidences[entries], possible, reasons)

    def _reasons(self, possible: Links, names: Sequence[str], threshold: float) -> Iterator[str]:
        limit = " or their cosine is too low" if self._options.min_score is not None else ""
        agreements = self._agreements[self._links.places_of(possible)]
        for confidence, levels in zip(possible.strengths, agreements.tolist(), strict=True):
            found = [
                (words, [name for name, level in zip(names, levels, strict=True) if level in wanted])
                for words, wanted in _WORDING
            ]
            is_unsure = confidence < threshold
            cause = f"confidence under {threshold:g}" if is_unsure else f"other rows of their groups differ{limit}"
            yield "; ".join([cause, *(f"{words} {', '.join(some)}" for words, some in found if some)])

    def _find(self) -> Iterator[None]:
        if not self._by_cosine and self._parts:
            self._reference.prepare()  # or the bar would count it as the first part's time
        search = partial(meant_alike if self._by_cosine else spelled_alike, self._reference)
        links = Links.of((yield from self._in_steps(search, self._parts, "Searching")))
        searched = np.zeros(len(self._entries), bool)
        searched[np.concatenate([links.left[:0], *self._parts])] = True
        self._links = links.take(searched[links.left] & searched[links.right])

    def _judge(self) -> Iterator[None]:
        """Judge each pair alone, and then the plausible ones again, in the light of all the others.

        Those few are compared twice, as their features would take more memory than the list does.
        """
        links, entries, facts = self._links, self._reference.entries, self._reference.column_facts
        if self._budget:
            self._budget.spend(int(steps_of(Pairs(entries, entries, links.left, links.right)).sum()))
        parts = list(map(links.take, _slices(len(links.left), len(self._parts))))
        rounds = yield from self._in_steps(lambda some: FirstRound.of(*self._scored(some), facts), parts, "Comparing")
        first = FirstRound._make(map(np.concatenate, zip(*rounds, strict=True)))
        copies = np.bincount(self._entries, minlength=len(self._entries))
        evidence = ListEvidence(links, first, copies, facts)

        def judge_again(chosen: Ints) -> Floats:
            return self._matcher.scorer.duplicate(*evidence.added_to(self._scored(links.take(chosen))[0], chosen))

        plausible = np.flatnonzero(first.logits > PLAUSIBLE_LOGIT)
        chosen = [plausible[part] for part in _slices(len(plausible), -(-len(plausible) // _PAIRS_AT_ONCE))]
        seconds = yield from self._in_steps(judge_again, chosen, "Confirming")
        logits = first.logits.copy()
        logits[plausible] = np.concatenate([logits[:0], *seconds])
        # Only copies are certain.
        self._links = links._replace(strengths=sigmoid(logits).round(SCORE_DECIMALS).clip(max=1 - 10**-SCORE_DECIMALS))
        self._agreements = first.agreements

    def _in_steps(self, work: Callable[[T], R], parts: Sequence[T], doing: str) -> Generator[None, None, list[R]]:
        """Pause after each part's work, and return all the results."""
        results = []
        for result in track(parallel_map(work, parts), doing, len(parts), shown=self._reference.progress):
            results.append(result)
            yield
        return results

    def _scored(self, links: Links) -> tuple[Comparison, Floats]:
        reference, matcher = self._reference, self._matcher
        pairs = oriented(reference, links)
        compared, _ = compare(pairs, links.strengths, reference.frequencies, reference.column_facts, matcher.meanings)
        return compared.scored(matcher.scorer.pair, matcher.scorer.record)


def _slices(count: int, parts: int) -> list[slice]:
    """Cut so many items into at most so many even runs, none of them empty."""
    return list(starmap(slice, pairwise(np.linspace(0, count, min(count, parts) + 1, dtype=int).tolist())))


def _parted(entries: Ints, fields: Sequence[Fields], rejected: Sequence[tuple[int, int]]) -> Ints:
    """Make a new entry of a row that was rejected as a copy's duplicate, and of the rows that are spelled as it is."""
    entries = entries.copy()
    for pair in rejected:
        if (entry := entries[pair[0]]) == entries[pair[1]]:
            (_, kept), (_, row) = sorted((fields[row] != fields[entry], row) for row in pair)
            copies = np.flatnonzero(entries == entry).tolist()
            moved = [one for one in copies if one == row or fields[one] == fields[row] != fields[kept]]
            entries[moved] = moved[0]
    return entries


def _numbers(text: WordList) -> list[str]:
    return sorted(word.value for word in text.words if is_number(word.spelling))


def _possible(links: Links, firsts: Ints, rejected: Sequence[tuple[int, int]]) -> Links:
    def between(left: Ints, right: Ints) -> Ints:
        return np.asarray(np.minimum(firsts[left], firsts[right]) << 32 | np.maximum(firsts[left], firsts[right]))

    links = links.take((links.strengths >= LEAST_POSSIBLE) & (firsts[links.left] != firsts[links.right]))
    links = links.take(~np.isin(between(*links[:2]), between(*np.array(rejected, np.int64).reshape(-1, 2).T)))
    links = links.take(np.lexsort((links.right, links.left, -links.strengths)))
    return links.take(np.sort(np.unique(between(*links[:2]), return_index=True)[1]))
