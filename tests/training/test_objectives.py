import numpy as np
import pytest
from scipy.special import expit, softmax

from phrasevec.arrays import unit
from phrasevec.text.parser import parser_inputs
from tests.training.forests import (
    DIM,
    RELATIONS,
    TAGS,
    WORDS,
    check_gradients,
    params_of,
    random_composer,
    random_forest,
    shake,
)
from training.composers.base import Encoder
from training.corpus.forests import concatenate
from training.corpus.windows import Windows
from training.learning.param import Param
from training.objectives.base import Contexts, LossSettings, PhrasePairs, Targets
from training.objectives.huffman import huffman_codes
from training.objectives.kinds import OBJECTIVES
from training.objectives.language_model import HierarchicalSoftmax, NoiseContrast
from training.objectives.tasks import MultiLabelSoftmax
from training.parser.network import ParserNetwork

COUNT = 14
COUNTS = np.array([500, 200, 90, 40, 40, 20, 9, 5, 3, 1, 0, 0])
FROZEN_WORDS = ("reconstruction", "one_word")  # these hold the word table still on purpose
TASKS = ("ranking", "softmax", "binary", "choice")


def examples(rng):
    """One of each kind. The first five phrases are lone words."""
    phrases = concatenate([random_forest(rng, 5, 1, 1), random_forest(rng, 2 * COUNT - 5)])
    pairs, rivals = rng.permutation(2 * COUNT).reshape(-1, 2), np.arange(5)
    meanings, ratings = unit(rng.standard_normal((2 * COUNT, DIM))), rng.random(COUNT)
    around = rng.integers(-1, WORDS, (2 * COUNT, 4))
    questions = rng.integers(COUNT, size=(COUNT, 3, 2))
    questions[::2, 2] = -1
    answered = np.stack([np.arange(5, 5 + COUNT), rng.choice(rivals, COUNT)], axis=1)
    return {
        "targets": Targets(phrases, meanings, rng.random(2 * COUNT), rivals),
        "reversals": PhrasePairs(phrases, pairs, meanings, rivals),
        "swaps": PhrasePairs(phrases, np.maximum(pairs, [5, 6]), ratings, rivals),
        "contexts": Contexts(Windows(phrases, around), COUNTS, None, 5),
        "bigrams": Contexts(Windows(random_forest(rng, 2 * COUNT, 2, 2), around), COUNTS, None, 5),
        "paraphrases": PhrasePairs(
            phrases, np.vstack([pairs[:2], answered, answered[:4] + np.array([0, 20])]), ratings, rivals
        ),
        "one_word": PhrasePairs(phrases, answered, ratings, rivals),
        "rated": PhrasePairs(phrases, pairs, ratings, rivals),
        "questions": PhrasePairs(phrases, questions, ratings, rivals),
    }


@pytest.mark.parametrize("kind", ["fct", "dependency"])
@pytest.mark.parametrize(
    ("name", "cosine"), [*((name, True) for name in OBJECTIVES), *((name, False) for name in TASKS)]
)
def test_gradients_match_finite_differences(name, cosine, kind):
    rng = np.random.default_rng(1)
    words = Param(0.3 * rng.standard_normal((WORDS, DIM)))
    encode = Encoder(random_composer(kind, "sum", rng), words, tune_words=name not in FROZEN_WORDS)
    settings = LossSettings(cosine=cosine, temperature=0.3 if cosine else 2, pull=2, most_alike=-0.9)
    objective = OBJECTIVES[name].loss(encode, examples(rng)[OBJECTIVES[name].examples], settings)
    shake(objective.params, rng)
    batch = rng.permutation(COUNT)[:11]
    check_gradients(lambda: objective(batch, np.random.default_rng(2)), params_of(encode) + objective.params, rng)


def test_the_multi_label_softmax_sums_every_answer_over_every_candidate():
    rng = np.random.default_rng(6)
    encode = Encoder(random_composer("add", "sum", rng), Param(rng.standard_normal((WORDS, DIM))), tune_words=False)
    phrases = concatenate([random_forest(rng, 6, 1, 1), random_forest(rng, 1, 2, 2)])
    given = PhrasePairs(phrases, np.array([[6, 1], [6, 5], [6, 1]]), np.zeros(3), rivals=np.arange(4))
    objective = MultiLabelSoftmax(encode, given, LossSettings(cosine=False, temperature=1))
    vectors, _ = encode(phrases)
    chances = softmax(vectors[[0, 1, 2, 3, 5]] @ vectors[6])
    assert len(objective) == 1
    assert objective(np.array([0]), rng) == pytest.approx(-np.log(chances[[1, 4]]).mean())


def test_the_parsers_gradients_match_finite_differences():
    rng = np.random.default_rng(3)
    network, gold = ParserNetwork(DIM, TAGS + 1, RELATIONS + 1, 8, 2, rng), random_forest(rng, 10)
    shake(network.params, rng)
    vectors, inputs = rng.standard_normal((len(gold.words), DIM)), parser_inputs(gold.layout, gold.words, gold.tags)
    check_gradients(lambda: network.loss(gold, vectors, inputs), network.params, rng)


def predicting(word, rng):
    """A one-word phrase with `word` as its only context, and output weights."""
    encode = Encoder(random_composer("add", "sum", rng), Param(rng.standard_normal((WORDS, DIM))), tune_words=False)
    windows = Windows(random_forest(rng, 1, 1, 1), np.array([[word, -1]]))
    weights = [Param(0.3 * rng.standard_normal((WORDS, DIM))), Param(rng.standard_normal((WORDS, 1)))]
    return encode, Contexts(windows, COUNTS, None, 5), LossSettings(), weights


def test_the_hierarchical_softmax_is_a_distribution_over_the_words():
    codes = huffman_codes(COUNTS)
    each = [HierarchicalSoftmax(*predicting(word, np.random.default_rng(4))[:3]) for word in range(WORDS)]
    for objective in each:
        shake(objective.params, np.random.default_rng(4))
    assert sum(np.exp(-objective(np.array([0]), None)) for objective in each) == pytest.approx(1)
    assert codes.lengths[0] == 1
    assert codes.lengths[-1] == codes.lengths.max()


def test_shared_noise_gives_the_expected_loss_of_separate_draws():
    rng = np.random.default_rng(5)
    encode, windows, _, (outputs, biases) = parts = predicting(3, rng)
    scores = outputs.value @ encode.words.value[windows.phrases.words[0]] + biases.value[:, 0]
    expected = -np.log(expit(scores[3])) - 5 * np.average(np.log(expit(-scores)), weights=COUNTS**0.75)
    objective = NoiseContrast(*parts)
    assert np.mean([objective(np.array([0]), rng) for _ in range(100)]) == pytest.approx(expected, rel=0.03)
