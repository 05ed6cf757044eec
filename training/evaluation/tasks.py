"""The kinds of task that benchmarks set, for any system that scores two texts. A tie never favours the answer."""

from collections.abc import Mapping, Sequence

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from training.evaluation.benchmarks import Join, Question, RatedPair, answered
from training.evaluation.figures import Figure, mean, pearson, spearman
from training.evaluation.similarity import Similarity

TIE = 1e-6


def correlation(similarity: Similarity, pairs: Sequence[RatedPair], *, linear: bool = False) -> Figure:
    """Spearman's, or Pearson's if `linear`, between scores and ratings. Each rating is a point of its own."""
    items, owners = _distinct(pairs)
    measure = pearson if linear else spearman
    return Figure(items, measure(similarity.pairs(items)[owners], [pair.rating for pair in pairs], owners))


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


def multiple_choice(similarity: Similarity, questions: Sequence[Question], *, with_reversal: bool = False) -> Figure:
    """Turney's accuracy, among five choices or ten."""
    items = [(question.phrase, question.lines[0], *question.lines[3:]) for question in questions]
    pairs = [pair for question in questions for pair in question.choices(with_reversal=with_reversal)]
    scores = similarity.pairs(pairs).reshape(len(items), -1)
    winners = scores >= scores.max(axis=1, keepdims=True) - TIE
    return Figure(items, mean(winners[:, 0] / winners.sum(axis=1)))


def binary_choice(similarity: Similarity, questions: Sequence[Question], training: Sequence[Question]) -> Figure:
    """SemEval's accuracy. The threshold is the whole percentile, from 20 to 80, that suits `training` best."""

    def scored(some: Sequence[Question]) -> tuple[Floats, Bools]:
        return similarity.pairs(answered(some)), np.array([question.lines[1] == "1" for question in some])

    scores, similar = scored(training)
    thresholds = np.percentile(scores, np.arange(20, 81))
    threshold = thresholds[((scores > thresholds[:, None]) == similar).sum(axis=1).argmax()]
    scores, similar = scored(questions)
    return Figure(answered(questions), mean((scores > threshold) == similar))


def answer_ranks(
    similarity: Similarity,
    pairs: Sequence[tuple[str, str]],
    candidates: Sequence[str],
    also_right: Mapping[str, set[str]],
) -> Ints:
    """The rank of each pair's second text as a neighbour of its first. Candidates that are also right do not count."""
    answers = similarity.pairs(pairs)
    columns = {candidate: column for column, candidate in enumerate(dict.fromkeys(candidates))}
    ranks = np.ones(len(pairs), np.int64)
    for rows, scores in similarity.blocks([query for query, _ in pairs], list(columns)):
        for row, rivals in zip(rows, scores, strict=True):
            query, answer = pairs[row]
            rivals[[columns[text] for text in (answer, *also_right.get(query, ())) if text in columns]] = -np.inf
        ranks[rows] += (scores >= answers[rows, None] - TIE).sum(axis=1)
    return ranks


def reciprocal_rank(similarity: Similarity, pairs: Sequence[tuple[str, str]], candidates: Sequence[str]) -> Figure:
    return Figure(pairs, mean(1 / answer_ranks(similarity, pairs, candidates, {})))


def nearest_shares_label(similarity: Similarity, labels: Mapping[str, set[str]]) -> Figure:
    """How often a text's nearest other text has one of its labels."""
    texts, nearest = list(labels), []
    for rows, scores in similarity.blocks(texts, texts):
        scores[np.arange(len(rows)), rows] = -np.inf
        nearest += scores.argmax(axis=1).tolist()
    right = np.array([not labels[text].isdisjoint(labels[texts[i]]) for text, i in zip(texts, nearest, strict=True)])
    return Figure([(text,) for text in texts], mean(right))


def join_accuracy(similarity: Similarity, joins: Sequence[Join]) -> Figure:
    """How often the nearest reference name is the right one. Each join counts the same, whatever its size."""
    items, right, shares = [], [], []
    for reference, queries, answers in joins:
        blocks = similarity.blocks(queries, reference)
        right.append(np.concatenate([scores.argmax(axis=1) for _, scores in blocks]) == answers)
        shares.append(np.full(len(queries), 1 / len(queries)))
        items += [(query, reference[answer]) for query, answer in zip(queries, answers, strict=True)]
    return Figure(items, mean(np.concatenate(right), np.concatenate(shares)))


def _distinct(pairs: Sequence[RatedPair]) -> tuple[list[tuple[str, str]], Ints]:
    """The pairs that were rated, whichever way round, and which of them each rating is of."""
    items: dict[tuple[str, str], int] = {}
    owners = [items.setdefault((min(left, right), max(left, right)), len(items)) for left, right, *_ in pairs]
    return list(items), np.array(owners)
