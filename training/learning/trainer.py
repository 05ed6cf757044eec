"""The one training loop: any weights, any objectives."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from service.arrays import Floats, Ints
from training.files import replacing
from training.learning.optimisers import Adam
from training.learning.param import Param
from training.progress import track
from training.settings import Section


class Objective(Protocol):
    def __len__(self) -> int:
        """The number of examples."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        """The weighted mean loss of some examples. Its gradient is left on the weights."""


class Schedule(Section):
    epochs: PositiveInt = 3
    batch: PositiveInt = 512
    rate: PositiveFloat = 3e-3
    least_steps: int = 0  # a small corpus gets more epochs, up to this many steps
    seed: int = 0


def fit(
    name: str,
    params: Sequence[Param],
    objectives: Sequence[Objective],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> list[float]:
    """Fit `params`, and return each epoch's mean loss.

    An epoch is one pass over the first objective; each step takes a batch from every one.
    A run that is killed goes on from `checkpoint`, and ends with the weights it would have had.
    """
    optimiser = Adam(params)
    arrays = [param.value for param in params] + optimiser.state
    losses = _restore(checkpoint, arrays) if checkpoint and checkpoint.exists() else []
    steps = math.ceil(len(objectives[0]) / schedule.batch)
    epochs = max(schedule.epochs, math.ceil(schedule.least_steps / steps))
    for epoch in track(range(len(losses), epochs), name):
        rng = np.random.default_rng([schedule.seed, epoch])
        orders = [_batches(len(objective), schedule.batch, steps, rng) for objective in objectives]
        total = 0.0
        for step, batches in enumerate(zip(*orders, strict=True), epoch * steps):
            total += sum(objective(batch, rng) for objective, batch in zip(objectives, batches, strict=True))
            optimiser.step(schedule.rate * _warm_then_fade(step / (epochs * steps)), step + 1)
        losses.append(total / steps)
        if checkpoint and steps >= 50 and epoch + 1 < epochs:
            with replacing(checkpoint) as draft, draft.open("wb") as file:
                np.savez(file, np.array(losses), *arrays)
    return losses


def _warm_then_fade(progress: float) -> float:
    return min(0.1 + 30 * progress, 1, 1.5 * (1 - progress))


def _batches(examples: int, size: int, steps: int, rng: np.random.Generator) -> Ints:
    return np.resize(rng.permutation(examples), (steps, min(size, examples)))


def _restore(checkpoint: Path, arrays: Sequence[Floats]) -> list[float]:
    with np.load(checkpoint) as stored:
        losses, *saved = stored.values()
    for array, values in zip(arrays, saved, strict=True):
        array[...] = values
    return [float(loss) for loss in losses]
