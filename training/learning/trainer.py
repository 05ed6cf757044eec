"""The one training loop: any weights, any objectives."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from phrasevec.arrays import Floats, Ints
from phrasevec.errors import UserError
from phrasevec.files import replacing
from phrasevec.progress import track
from training.learning.optimisers import Adam, Optimiser, Sgd
from training.learning.param import Param
from training.settings import Section

_STEPS_BETWEEN_CHECKPOINTS = 50


class Objective(Protocol):
    def __len__(self) -> int:
        """The number of examples."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        """The mean loss of some examples. Its gradient is left on the weights."""


class Schedule(Section):
    epochs: PositiveInt = 3
    batch: PositiveInt = 512
    rate: PositiveFloat = 3e-3
    least_steps: int = 0  # a small corpus gets more epochs, up to this many steps
    seed: NonNegativeInt = 0
    optimiser: Literal["adam", "sgd"] = "adam"
    slowing: PositiveFloat | None = None  # divides the rate after each epoch; without it the rate warms up and fades
    penalty: NonNegativeFloat = 0  # lambda, in a term (lambda / 2) |theta|^2 of the loss
    tolerance: NonNegativeFloat = 0  # stop once an epoch changes the loss by less

    def rate_at(self, epoch: int, progress: float) -> float:
        if self.slowing:
            return self.rate * self.slowing**-epoch
        return self.rate * min(0.1 + 30 * progress, 1, 1.5 * (1 - progress))


def fit(
    name: str,
    params: Sequence[Param],
    objectives: Sequence[Objective],
    schedule: Schedule,
    checkpoint: Path | None = None,
    weights: Sequence[float] | None = None,
) -> list[float]:
    """Fit `params`, and return each epoch's mean loss.

    An epoch is one pass over the first objective; each step takes a batch from every one.
    `weights` are those that the objectives give their gradients, and go only into the loss that is reported.
    A run that is killed goes on from `checkpoint`, and ends with the weights it would have had.
    """
    optimiser: Optimiser = (Adam if schedule.optimiser == "adam" else Sgd)(params, schedule.penalty)
    arrays = [param.value for param in params] + optimiser.state
    losses = _restore(checkpoint, arrays) if checkpoint and checkpoint.exists() else []
    leader, *others = objectives
    steps = math.ceil(len(leader) / schedule.batch)
    epochs = max(schedule.epochs, math.ceil(schedule.least_steps / steps))
    for epoch in track(range(len(losses), epochs), name):
        rng = np.random.default_rng([schedule.seed, epoch])
        leading = np.array_split(rng.permutation(len(leader)), steps)
        following = [_batches(len(objective), schedule.batch, steps, rng) for objective in others]
        total = 0.0
        for step, batches in enumerate(zip(leading, *following, strict=True), epoch * steps):
            parts = [objective(batch, rng) for objective, batch in zip(objectives, batches, strict=True)]
            total += float(np.dot(parts, weights or np.ones(len(parts)))) * len(batches[0])
            optimiser.step(schedule.rate_at(epoch, step / (epochs * steps)), step + 1)
        losses.append(total / len(leader) + _penalty(params, schedule.penalty))
        if not math.isfinite(losses[-1]):
            raise UserError(f"{name}: the loss is not finite after epoch {epoch + 1}; lower the recipe's rate")
        if epoch + 1 == epochs or (epoch and abs(losses[-1] - losses[-2]) < schedule.tolerance):
            break
        if checkpoint and (epoch + 1) % math.ceil(_STEPS_BETWEEN_CHECKPOINTS / steps) == 0:
            with replacing(checkpoint) as draft, draft.open("wb") as file:
                np.savez(file, np.array(losses), *arrays)
    return losses


def _penalty(params: Sequence[Param], weight: float) -> float:
    return weight / 2 * sum(float(np.vdot(param.value, param.value)) for param in params) if weight else 0.0


def _batches(examples: int, size: int, steps: int, rng: np.random.Generator) -> Ints:
    return np.resize(rng.permutation(examples), (steps, min(size, examples)))


def _restore(checkpoint: Path, arrays: Sequence[Floats]) -> list[float]:
    with np.load(checkpoint) as stored:
        losses, *saved = stored.values()
    for array, values in zip(arrays, saved, strict=True):
        array[...] = values
    return [float(loss) for loss in losses]
