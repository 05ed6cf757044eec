"""The kinds of task that benchmarks set, each scored from the cosines of any encoder.

A zero vector has cosine 0 with everything, and a tie never favours the right answer.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, unit
from training.evaluation.benchmarks import Join, Question, RatedPair
from training.evaluation.figures import Figure, mean, pearson, spearman

Encode: TypeAlias = Callable[[list[str]], Floats]

TIE = 1e-6
_QUERIES_AT_ONCE = 512


def directions(encode: Encode, texts: Sequence[str]) -> Floats:
    """A unit vector for each text. One that repeats is encoded once."""
    rows: dict[str, int] = {}
    places = [rows.setdefault(text, len(rows)) for text in texts]
    return unit(np.asarray(encode(list(rows)), np.float32))[places]


def pair_cosines(encode: Encode, pairs: Sequence[tuple[str, str]]) -> Floats:
    vectors = directions(encode, [text for pair in pairs for text in pair])
    scores: Floats = np.einsum("nd,nd->n", vectors[::2], vectors[1::2])
    return scores


def correlation(encode: Encode, pairs: Sequence[RatedPair], *, linear: bool = False) -> Figure:
    """Spearman's, or Pearson's if `linear`, between cosines and ratings. Each rating is a point of its own."""
    items, owners = _distinct(pairs)
    measure = pearson if linear else spearman
    return Figure(items, measure(pair_cosines(encode, items)[owners], [pair.rating for pair in pairs], owners))


def human_agreement(pairs: Sequence[RatedPair]) -> Figure:
    """The thesis's upper bound: each rater against every other rating of the same pairs, averaged over raters."""
    items, owners = _distinct(pairs)
    ratings = np.array([pair.rating for pair in pairs])
    raters = np.array([pair.rater for pair in pairs])
    statistics = []
    for rater in np.unique(raters):
        mine = np.flatnonzero(raters == rater)
        own, other = np.nonzero((owners[mine, None] == owners) & (raters != rater))
        statistics.append(spearman(ratings[mine[own]], ratings[other], owners[other]))
    return Figure(items, lambda sample: float(np.mean([statistic(sample) for statistic in statistics])))


def multiple_choice(encode: Encode, questions: Sequence[Question], *, with_reversal: bool = False) -> Figure:
    """Turney's five choices, which leave out the phrase's own words; or ten, the same five for the reversed phrase."""
    items = [(question.phrase, question.lines[0], *question.lines[3:]) for question in questions]
    choices = directions(encode, [word for item in items for word in item[1:]])
    choices = choices.reshape(len(items), -1, choices.shape[1])
    readings = [[question.phrase for question in questions]]
    if with_reversal:
        readings.append([" ".join(reversed(phrase.split())) for phrase in readings[0]])
    scores = np.hstack([np.einsum("nd,ncd->nc", directions(encode, phrases), choices) for phrases in readings])
    winners = scores >= scores.max(axis=1, keepdims=True) - TIE
    return Figure(items, mean(winners[:, 0] / winners.sum(axis=1)))


def binary_choice(encode: Encode, questions: Sequence[Question], training: Sequence[Question]) -> Figure:
    """SemEval's accuracy. The cosine threshold is the whole percentile, from 20 to 80, that suits `training` best."""

    def scored(some: Sequence[Question]) -> tuple[Floats, Bools]:
        return pair_cosines(encode, answered(some)), np.array([question.lines[1] == "1" for question in some])

    scores, similar = scored(training)
    thresholds = np.percentile(scores, np.arange(20, 81))
    threshold = thresholds[((scores > thresholds[:, None]) == similar).sum(axis=1).argmax()]
    scores, similar = scored(questions)
    return Figure(answered(questions), mean((scores > threshold) == similar))


def answer_ranks(
    encode: Encode, pairs: Sequence[tuple[str, str]], candidates: Sequence[str], also_right: Mapping[str, set[str]]
) -> Ints:
    """The rank of each pair's second text as a neighbour of its first. Candidates that are also right do not count."""
    queries, answers = directions(encode, [query for query, _ in pairs]), pair_cosines(encode, pairs)
    columns = {candidate: column for column, candidate in enumerate(dict.fromkeys(candidates))}
    ranks = np.ones(len(pairs), np.int64)
    for rows, scores in score_blocks(queries, directions(encode, list(columns))):
        for row, rivals in zip(rows, scores, strict=True):
            query, answer = pairs[row]
            rivals[[columns[text] for text in (answer, *also_right.get(query, ())) if text in columns]] = -np.inf
        ranks[rows] += (scores >= answers[rows, None] - TIE).sum(axis=1)
    return ranks


def reciprocal_rank(encode: Encode, pairs: Sequence[tuple[str, str]], candidates: Sequence[str]) -> Figure:
    return Figure(pairs, mean(1 / answer_ranks(encode, pairs, candidates, {})))


def nearest_shares_label(encode: Encode, labels: Mapping[str, set[str]]) -> Figure:
    """How often a text's nearest other text has one of its labels."""
    texts, nearest = list(labels), []
    vectors = directions(encode, texts)
    for rows, scores in score_blocks(vectors, vectors):
        scores[np.arange(len(rows)), rows] = -np.inf
        nearest += scores.argmax(axis=1).tolist()
    right = np.array([not labels[text].isdisjoint(labels[texts[i]]) for text, i in zip(texts, nearest, strict=True)])
    return Figure([(text,) for text in texts], mean(right))


def join_accuracy(encode: Encode, joins: Sequence[Join]) -> Figure:
    """How often the nearest reference name is the right one. Each join counts the same, whatever its size."""
    items, right, shares = [], [], []
    for reference, queries, answers in joins:
        blocks = score_blocks(directions(encode, queries), directions(encode, reference))
        right.append(np.concatenate([scores.argmax(axis=1) for _, scores in blocks]) == answers)
        shares.append(np.full(len(queries), 1 / len(queries)))
        items += [(query, reference[answer]) for query, answer in zip(queries, answers, strict=True)]
    return Figure(items, mean(np.concatenate(right), np.concatenate(shares)))


def answered(questions: Sequence[Question]) -> list[tuple[str, str]]:
    return [(question.phrase, question.lines[0]) for question in questions]


def score_blocks(queries: Floats, candidates: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Some rows of the queries at a time, and their scores for every candidate."""
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        rows = np.arange(start, min(start + _QUERIES_AT_ONCE, len(queries)))
        yield rows, queries[rows] @ candidates.T


def _distinct(pairs: Sequence[RatedPair]) -> tuple[list[tuple[str, str]], Ints]:
    """The pairs that were rated, whichever way round, and which of them each rating is of."""
    items: dict[tuple[str, str], int] = {}
    owners = [items.setdefault((min(left, right), max(left, right)), len(items)) for left, right, *_ in pairs]
    return list(items), np.array(owners)
