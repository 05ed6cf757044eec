import numpy as np
import pytest
from scipy.special import expit

from phrasevec.arrays import unit
from phrasevec.text.parser import parser_inputs
from tests.training.forests import DIM, RELATIONS, TAGS, WORDS, check_gradients, random_composer, random_forest, shake
from training.composers.base import Encoder
from training.fct.huffman import huffman_codes
from training.fct.windows import Windows
from training.learning.param import Param
from training.objectives.language_model import HierarchicalSoftmax, NoiseContrast
from training.objectives.one_word import OneWord
from training.objectives.paraphrases import Paraphrases
from training.objectives.reconstruction import Reconstruction
from training.objectives.squared_error import SquaredError
from training.objectives.targets import CosineToTargets
from training.objectives.tasks import Binary, MultipleChoice, Ranking, Scorer
from training.objectives.word_order import WordOrder
from training.parser.network import ParserNetwork

COUNT = 14
COUNTS = np.array([500, 200, 90, 40, 40, 20, 9, 5, 3, 1, 0, 0])
FROZEN_WORDS = ("reconstruction", "one_word")  # these hold the word table still on purpose


def objectives(encode, rng):
    """By name, each objective and the weights that are its own."""

    def weights(*shape):
        return Param(rng.standard_normal(shape))

    phrases, pairs = random_forest(rng, COUNT), rng.permutation(COUNT).reshape(-1, 2).repeat(2, axis=0)
    targets = unit(rng.standard_normal((COUNT, DIM)))
    windows = Windows(phrases, rng.integers(-1, WORDS, (COUNT, 4)))
    outputs, decoder = [weights(WORDS, DIM), weights(WORDS, 1)], [weights(DIM, 2 * DIM), weights(2 * DIM)]
    questions, threshold = rng.integers(COUNT, size=(COUNT, 3, 2)), weights(1)
    questions[::2, 2] = -1
    made = {
        "targets": (SquaredError(encode, phrases, targets, rng.random(COUNT)), []),
        "nce": (NoiseContrast(encode, windows, *outputs, COUNTS, 5), outputs),
        "hierarchical": (HierarchicalSoftmax(encode, windows, *outputs, huffman_codes(COUNTS)), outputs),
        "reconstruction": (Reconstruction(encode, random_forest(rng, COUNT, 2, 2), *decoder), decoder),
        "cosine to targets": (CosineToTargets(encode, phrases, targets, 5), []),
        "paraphrases": (Paraphrases(encode, phrases, pairs, 0.3, pull=2), []),
        "one_word": (OneWord(encode, phrases, rng.integers(WORDS, size=COUNT), 0.3), []),
        "word order": (WordOrder(encode, phrases, pairs, targets, 0.3), []),
    }
    for measure in ("dot", "cosine"):
        scorer = Scorer(encode, phrases, 2 if measure == "dot" else 0.3, cosine=measure == "cosine")
        made[f"ranking by {measure}"] = Ranking(scorer, pairs, np.arange(5)), []
        made[f"binary by {measure}"] = Binary(scorer, pairs, rng.random(COUNT), threshold), [threshold]
        made[f"choice by {measure}"] = MultipleChoice(scorer, questions), []
    return made


@pytest.mark.parametrize("kind", ["fct", "dependency"])
@pytest.mark.parametrize("name", objectives(None, np.random.default_rng(0)))
def test_gradients_match_finite_differences(name, kind):
    rng = np.random.default_rng(1)
    words = Param(0.3 * rng.standard_normal((WORDS, DIM)))
    encode = Encoder(random_composer(kind, "sum", rng), words, tune_words=name not in FROZEN_WORDS)
    objective, own = objectives(encode, rng)[name]
    batch = rng.permutation(COUNT)[:11]
    check_gradients(lambda: objective(batch, np.random.default_rng(2)), encode.params + own, rng)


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
    return encode, windows, Param(0.3 * rng.standard_normal((WORDS, DIM))), Param(rng.standard_normal((WORDS, 1)))


def test_the_hierarchical_softmax_is_a_distribution_over_the_words():
    codes = huffman_codes(COUNTS)
    each = (HierarchicalSoftmax(*predicting(word, np.random.default_rng(4)), codes) for word in range(WORDS))
    assert sum(np.exp(-objective(np.array([0]), None)) for objective in each) == pytest.approx(1)
    assert codes.lengths[0] == 1
    assert codes.lengths[-1] == codes.lengths.max()


def test_shared_noise_gives_the_expected_loss_of_separate_draws():
    rng = np.random.default_rng(5)
    encode, windows, outputs, biases = parts = predicting(3, rng)
    scores = outputs.value @ encode.words.value[windows.phrases.words[0]] + biases.value[:, 0]
    expected = -np.log(expit(scores[3])) - 5 * np.average(np.log(expit(-scores)), weights=COUNTS**0.75)
    objective = NoiseContrast(*parts, COUNTS, 5)
    assert np.mean([objective(np.array([0]), rng) for _ in range(100)]) == pytest.approx(expected, rel=0.03)
