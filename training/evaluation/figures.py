"""A figure out of 100, and how far it would move on another sample of items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phrasevec.arrays import Ints
from phrasevec.text.tokeniser import normalise

Doubles: TypeAlias = NDArray[np.float64]
Item: TypeAlias = tuple[str, ...]  # the texts of one pair or question
Statistic: TypeAlias = Callable[[Ints], float]  # of a sample, given as how often it holds each item

RESAMPLES = 1000


class Sampled(NamedTuple):
    """A value, and the same on each bootstrap sample."""

    value: float
    resampled: Doubles

    def minus(self, other: "Sampled") -> "Sampled":
        """For figures of the same items, whose samples are paired."""
        return Sampled(self.value - other.value, self.resampled - other.resampled)

    def interval(self) -> tuple[float, float]:
        """The central 95%."""
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return float(low), float(high)


@dataclass(frozen=True)
class Figure:
    items: Sequence[Item]
    statistic: Statistic

    @cached_property
    def value(self) -> float:
        return 100 * self.statistic(np.ones(len(self.items), np.int64))

    @cached_property
    def sampled(self) -> Sampled:
        """The items seed the draws, so figures of the same items are paired."""
        count = len(self.items)
        rng = np.random.default_rng(crc32(ascii([tuple(map(normalise, item)) for item in self.items]).encode()))
        samples = (np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
        return Sampled(self.value, np.array([100 * self.statistic(sample) for sample in samples]))

    def coverage(self, is_known: Callable[[str], bool]) -> float:
        """The percentage of items whose texts are all known."""
        return 100 * sum(all(map(is_known, item)) for item in self.items) / len(self.items)


def mean_of(figures: Sequence[Sampled]) -> Sampled:
    values, resampled = zip(*figures, strict=True)
    return Sampled(float(np.mean(values)), np.mean(resampled, axis=0))


def mean(outcomes: ArrayLike, shares: ArrayLike = 1.0) -> Statistic:
    """One outcome an item, each with its share of the whole."""
    values, weights = np.broadcast_arrays(np.asarray(outcomes, np.float64), np.asarray(shares, np.float64))
    weighted = values * weights
    return lambda sample: float(sample @ weighted / (sample @ weights))


def pearson(xs: ArrayLike, ys: ArrayLike, owners: Ints) -> Statistic:
    """`owners` gives each point's item. All the ratings of a pair are drawn together, as they are not independent."""
    x, y = np.asarray(xs, np.float64), np.asarray(ys, np.float64)
    return lambda sample: _correlation(x, y, sample[owners])


def spearman(xs: ArrayLike, ys: ArrayLike, owners: Ints) -> Statistic:
    x, y = (np.unique(values, return_inverse=True)[1] for values in (xs, ys))

    def statistic(sample: Ints) -> float:
        counts = sample[owners]
        return _correlation(_midranks(x, counts), _midranks(y, counts), counts)

    return statistic


def _midranks(levels: Ints, counts: Ints) -> Doubles:
    """Tied values share the middle of their ranks."""
    tied = np.bincount(levels, counts)
    ranks: Doubles = (tied.cumsum() - tied / 2)[levels]
    return ranks


def _correlation(x: Doubles, y: Doubles, counts: Ints) -> float:
    """0 where either side is constant."""
    shares = counts / counts.sum()
    x, y = x - shares @ x, y - shares @ y
    x_spread, y_spread = np.sqrt(shares @ x**2), np.sqrt(shares @ y**2)
    return float(shares @ (x * y) / (x_spread * y_spread)) if min(x_spread, y_spread) > 1e-9 else 0.0
