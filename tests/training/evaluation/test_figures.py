import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from training.evaluation.figures import Figure, mean, pearson, spearman


def items(count):
    return [(str(i),) for i in range(count)]


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_a_weighted_correlation_is_that_of_the_sample_written_out(seed):
    rng = np.random.default_rng(seed)
    owners = rng.integers(15, size=60)
    x, y, sample = rng.normal(size=15)[owners], rng.integers(1, 8, size=60), rng.integers(4, size=15)
    written_out = x.repeat(sample[owners]), y.repeat(sample[owners])
    assert spearman(x, y, owners)(sample) == pytest.approx(stats.spearmanr(*written_out)[0])
    assert pearson(x, y, owners)(sample) == pytest.approx(stats.pearsonr(*written_out)[0])


@pytest.mark.parametrize("measure", [pearson, spearman])
def test_a_constant_correlates_with_nothing(measure):
    assert Figure(items(3), measure([0.1] * 3, [1, 2, 3], np.arange(3))).value == 0


def test_the_interval_of_an_accuracy_is_the_binomial_one():
    figure = Figure(items(400), mean(np.arange(400) < 200))
    assert figure.value == 50
    assert figure.sampled.interval() == pytest.approx((50 - 1.96 * 2.5, 50 + 1.96 * 2.5), abs=0.6)


def test_repeating_every_rating_does_not_narrow_the_interval():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    once, tenfold = (
        Figure(items(30), spearman(x[rows], y[rows], rows)) for rows in (np.arange(30), np.arange(300) % 30)
    )
    assert tenfold.sampled.resampled == pytest.approx(once.sampled.resampled)


def test_figures_of_the_same_items_are_paired():
    outcomes = np.random.default_rng(0).random(50)
    before, after = (Figure(items(50), mean(outcomes + gain)) for gain in (0, 0.01))
    assert after.sampled.minus(before.sampled).interval() == pytest.approx((1, 1))


def test_coverage_counts_the_items_that_are_wholly_known():
    figure = Figure([("a", "b"), ("a", "?"), ("?", "?"), ("b", "b")], mean([1] * 4))
    assert figure.coverage(str.isalpha) == 50
