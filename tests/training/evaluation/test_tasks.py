"""Each text is a direction in the plane, written in degrees, so that every figure can be worked out by hand."""

import numpy as np
import pytest
from scipy import stats

from training.evaluation import tasks
from training.evaluation.benchmarks import Join, Question, RatedPair
from training.evaluation.own_pairs import score_pairs
from training.evaluation.similarity import VectorSimilarity
from training.pairs import Pairs


def directions(texts):
    angles = np.radians([float(text.split()[0]) for text in texts])
    return 3 * np.stack([np.cos(angles), np.sin(angles)], axis=1)


first_word = VectorSimilarity(directions)
blind_to_order = VectorSimilarity(lambda texts: np.array([directions(text.split()).sum(axis=0) for text in texts]))


def question(phrase, *lines):
    return Question(phrase, ("NN", "NN"), list(map(str, lines)))


def test_each_rating_is_a_point_and_each_pair_an_item():
    pairs = [RatedPair("0", "10", 7), RatedPair("10", "0", 4), RatedPair("0", "50", 5), RatedPair("0", "90", 1)]
    figure, cosines = tasks.correlation(first_word, pairs), np.cos(np.radians([10, 10, 50, 90]))
    assert len(figure.items) == 3
    assert figure.value == pytest.approx(100 * stats.spearmanr(cosines, [7, 4, 5, 1])[0])
    assert tasks.correlation(first_word, pairs, linear=True).value == pytest.approx(
        100 * stats.pearsonr(cosines, [7, 4, 5, 1])[0], abs=1e-4
    )


def test_the_upper_bound_sets_each_rater_against_every_other_rating():
    ratings = {"ann": [1, 2, 3, 7], "bo": [2, 1, 5, 6], "cy": [3, 3, 2, 7]}
    pairs = [RatedPair("x", str(i), rating, rater) for rater in ratings for i, rating in enumerate(ratings[rater])]
    each = [
        stats.spearmanr(own * 2, [rating for other in ratings if other != rater for rating in ratings[other]])[0]
        for rater, own in ratings.items()
    ]
    assert tasks.human_agreement(pairs).value == pytest.approx(100 * np.mean(each))


def test_turney_leaves_out_the_phrases_own_words_and_order_blindness_scores_half():
    questions = [question("0 40", 15, 0, 40, 90, 120, 150, 180), question("0 40", 100, 0, 40, 10, 120, 150, 180)]
    assert tasks.multiple_choice(blind_to_order, questions).value == 50
    assert tasks.multiple_choice(blind_to_order, questions, with_reversal=True).value == 25
    assert tasks.multiple_choice(first_word, questions, with_reversal=True).value == 50


def test_ties_never_favour_the_answer():
    nothing = VectorSimilarity(lambda texts: np.zeros((len(texts), 2)))
    assert tasks.multiple_choice(nothing, [question("a b", *"cabdefg")]).value == pytest.approx(20)
    assert tasks.reciprocal_rank(nothing, [("a", "b")], list("bcde")).value == 25


def test_semeval_takes_its_threshold_from_the_training_questions():
    training = [question("0 0", angle, int(angle < 45)) for angle in range(0, 100, 10)]
    test = [question("0 0", 30, 1), question("0 0", 60, 0), question("0 0", 55, 1), question("0 0", 70, 0)]
    assert tasks.binary_choice(first_word, test, training).value == 75


def test_an_answer_is_ranked_whether_or_not_it_is_a_candidate():
    pairs = [("0", "10"), ("0", "25"), ("0", "30")] * 200  # more than one block of queries
    assert tasks.reciprocal_rank(first_word, pairs, ["10", "20", "30"]).value == pytest.approx(100 * 5 / 9)


def test_a_title_is_not_its_own_neighbour():
    labels = {"0": {"a"}, "10": {"a", "b"}, "25": {"b"}, "90": {"c"}}
    assert tasks.nearest_shares_label(first_word, labels).value == 75


def test_each_join_counts_the_same():
    joins = [Join(["0", "90"], ["10", "20", "80"], [0, 0, 1]), Join(["0", "90"], ["10"], [1])]
    assert tasks.join_accuracy(first_word, joins).value == pytest.approx(50)


def test_a_phrases_other_paraphrases_and_the_phrase_itself_are_no_rivals():
    whole = Pairs([("0", "30"), ("0", "10"), ("5", "0"), ("90", "60"), ("100", "80"), ("170", "60 ")], None)
    figures = score_pairs(first_word, Pairs([("0", "30"), ("90", "60")], None), whole)
    assert (figures["top 1"].value, figures["MRR"].value) == (50, 75)
