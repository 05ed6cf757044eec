import numpy as np
import pytest

from phrasevec.composers.keys import KeyTable
from phrasevec.embedder import runner_for
from phrasevec.text.forest import Forest, Layout
from tests.training.forests import (
    ALL,
    DIM,
    INVENTORY,
    SERVED,
    WORDS,
    check_gradients,
    params_of,
    random_composer,
    random_forest,
)
from training.composers.base import Encoder, Servable
from training.composers.tree import TreeComposer
from training.learning.param import Param


def phrase(heads, relations):
    words = np.arange(len(heads))
    return Forest(Layout([len(heads)]), words, np.zeros_like(words), np.array(heads), np.array(relations))


@pytest.mark.parametrize(("kind", "start"), ALL)
def test_gradients_match_finite_differences(kind, start):
    rng = np.random.default_rng(1)
    words = Param(0.4 * rng.standard_normal((WORDS, DIM)))
    encode = Encoder(random_composer(kind, start, rng), words, tune_words=True)
    forest, probe = random_forest(rng, 15), rng.standard_normal((15, DIM))

    def loss():
        composed, finish = encode(forest)
        finish(probe)
        return np.vdot(composed, probe)

    check_gradients(loss, params_of(encode), rng)


@pytest.mark.parametrize(("kind", "start"), SERVED)
def test_onnx_equals_numpy_on_random_trees(kind, start):
    rng = np.random.default_rng(2)
    composer = random_composer(kind, start, rng, np.float32)
    run = runner_for(composer.export(precision=np.float32), INVENTORY)
    for count in (1, 3, 60):
        forest = random_forest(rng, count, shortest=2, longest=9)
        vectors = 0.3 * rng.standard_normal((len(forest.words), DIM), np.float32)
        np.testing.assert_allclose(run(forest, vectors), composer.forward(forest, vectors)[0], rtol=0, atol=1e-5)


@pytest.mark.parametrize(("kind", "start"), ALL)
def test_only_the_served_kinds_export(kind, start):
    assert isinstance(random_composer(kind, start, np.random.default_rng(0)), Servable) == ((kind, start) in SERVED)


def test_a_head_absorbs_its_nearest_dependent_first_through_the_matrix_of_the_relation():
    rng = np.random.default_rng(3)
    composer = TreeComposer(DIM, INVENTORY, KeyTable(np.array([2 * 1, 2 * 2])), "relation").from_noise(rng)
    composer.bias_inputs.value[:] = rng.random((4, 1))
    the, big, dog = vectors = rng.standard_normal((3, DIM), np.float32)

    def join(matrix, u, v):
        weights = np.vstack([composer.matrices.value[matrix], composer.bias_columns.value[matrix]])
        return np.tanh(np.concatenate([u, v, composer.bias_inputs.value[matrix]]) @ weights)

    composed, _ = composer.forward(phrase([2, 2, 2], [1, 2, 0]), vectors)
    np.testing.assert_allclose(composed[0], join(2, the, join(3, big, dog)), atol=1e-6)


def test_the_thesis_starts_at_a_hundredth_of_the_sum_plus_noise():
    composer = TreeComposer(100, INVENTORY, KeyTable(np.arange(30)), "relation").from_noise(np.random.default_rng(0))
    diagonals = np.vstack([np.eye(100)] * 2) > 0
    assert composer.matrices.value[:, diagonals].mean() == pytest.approx(0.01, abs=0.002)
    assert composer.matrices.value[:, ~diagonals].var() == pytest.approx(0.001, rel=0.02)


def test_the_classic_rules_follow_their_formulas():
    rng = np.random.default_rng(4)
    u, v = vectors = rng.standard_normal((2, DIM))
    add, mult, weighted, dilation = (
        random_composer(k, "sum", rng) for k in ("add", "mult", "weighted-add", "dilation")
    )
    (w1, w2), k = weighted.weights.value, dilation.stretch.value + 1
    formulas = {add: u + v, mult: u * v, weighted: w1 * u + w2 * v, dilation: u @ u * v + (k - 1) * (u @ v) * u}
    for composer, expected in formulas.items():
        np.testing.assert_allclose(composer.forward(phrase([1, 1], [1, 0]), vectors)[0][0], expected)


@pytest.mark.parametrize("head", [0, 1])
def test_lexfunc_reads_the_vector_of_the_head_alone(head):
    rng = np.random.default_rng(5)
    composer, vectors = random_composer("lexfunc", "sum", rng), rng.standard_normal((2, DIM))
    _, backprop = composer.forward(phrase([head, head], [1, 1]), vectors)
    assert backprop(np.ones((1, DIM))).any(axis=1).tolist() == [head == 0, head == 1]
