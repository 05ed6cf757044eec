import numpy as np
import pytest

from phrasevec.composers.keys import KeyTable
from phrasevec.errors import UserError
from tests.training.forests import DIM, INVENTORY, WORDS, random_forest
from training.composers.base import Encoder
from training.composers.tree import TreeComposer
from training.learning.param import Param
from training.learning.trainer import Schedule, fit
from training.objectives.base import Targets
from training.objectives.targets import SquaredError

THESIS = {"slowing": 1.1, "tolerance": 1e-6, "epochs": 100, "penalty": 0.01}


def fulladd(count=120):
    rng = np.random.default_rng(0)
    composer = TreeComposer(DIM, INVENTORY, KeyTable(np.empty(0, np.int64)), "nothing", squash=False).from_noise(rng)
    encode = Encoder(composer, Param(0.3 * rng.standard_normal((WORDS, DIM), np.float32)), tune_words=False)
    phrases, repeats = random_forest(rng, count, 2, 2), rng.integers(1, 4, count).astype(np.float32)
    targets = encode.words.value[phrases.words[1::2]] + 0.1 * rng.standard_normal((count, DIM), np.float32)
    return encode, SquaredError(encode, Targets(phrases, targets, repeats, np.arange(count)))


class Killing:
    def __init__(self, objective, steps):
        self.objective, self.steps = objective, steps

    def __len__(self):
        return len(self.objective)

    def __call__(self, batch, rng):
        self.steps -= 1
        if self.steps < 0:
            raise KeyboardInterrupt
        return self.objective(batch, rng)


@pytest.mark.parametrize("settings", [{"optimiser": "sgd", "batch": 4, "rate": 1}, {"batch": 12, "rate": 0.03}])
def test_the_thesis_schedule_stops_at_the_exact_minimum_of_its_loss(settings):
    encode, objective = fulladd()
    losses = fit("test", encode.composer.params, [objective], Schedule(**THESIS, **settings))
    rows = np.arange(len(objective)).repeat(objective.examples.counts.astype(int))
    x, t = (
        encode.words.value[objective.examples.phrases.words].reshape(-1, 2 * DIM)[rows],
        objective.examples.vectors[rows],
    )
    best = np.linalg.solve(x.T @ x / len(x) + 0.01 * np.eye(2 * DIM), x.T @ t / len(x))
    np.testing.assert_allclose(encode.composer.matrices.value[0], best, atol=0.01)
    assert losses[-1] == pytest.approx(((x @ best - t) ** 2).sum() / len(x) / 2 + 0.005 * (best**2).sum(), rel=0.002)
    changes = np.abs(np.diff(losses))
    assert changes[-1] < 1e-6 <= changes[:-1].min()


def test_a_killed_fit_goes_on_from_its_last_epoch_to_the_same_weights(tmp_path):
    schedule, checkpoint = Schedule(epochs=3, batch=2), tmp_path / "checkpoint"
    whole, objective = fulladd()
    expected = fit("test", whole.composer.params, [objective], schedule)
    killed, objective = fulladd()
    with pytest.raises(KeyboardInterrupt):
        fit("test", killed.composer.params, [Killing(objective, 150)], schedule, checkpoint)
    resumed, objective = fulladd()
    assert fit("test", resumed.composer.params, [Killing(objective, 60)], schedule, checkpoint) == expected
    np.testing.assert_array_equal(resumed.composer.matrices.value, whole.composer.matrices.value)


def test_a_fit_that_diverges_says_so():
    encode, objective = fulladd()
    with np.errstate(all="ignore"), pytest.raises(UserError, match="lower the recipe's rate"):
        fit("test", encode.composer.params, [objective], Schedule(optimiser="sgd", rate=1e9, batch=4))
