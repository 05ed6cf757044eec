"""What the scorer learns from: each labelled task in several versions, and synthetic tasks."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from training.matching.lists import Task, excerpt_of, redealt, without_answers
from training.matching.synthetic import namesake_task, near_miss_task, synthetic_task

MISSING_SHARE = 0.3

_LEAST_LISTS = 4  # a family with fewer counts as if it had this many
_EXCERPT_SIZES = (2, 3, 5, 10, 30, 100)
_SYNTHETIC_SIZES = {
    synthetic_task: (2, 3, 4, 6, 10) * 14 + (30, 100, 100, 400, 400, 2000, 2000),
    namesake_task: (2, 2, 2, 4, 10) * 8 + (30, 100),
    near_miss_task: (1, 2, 4, 8, 16) * 6 + (50, 200, 1000),
}
_SYNTHETIC_WEIGHT = 0.03


class Version(Enum):
    WHOLE = auto()
    ANSWERS_MISSING = auto()
    WEAK_MODEL = auto()  # so that the scorer copes with a model that a user built from little text
    OTHER = auto()


class Variation(NamedTuple):
    task: Task
    version: Version
    weight: float  # of each of its queries


def variations(tasks: Sequence[Task], phrase_lists: Mapping[str, Sequence[str]]) -> list[Variation]:
    lists = Counter(task.family for task in tasks)
    made = [one for task in tasks for one in _versions(task, max(1, _LEAST_LISTS / lists[task.family]))]
    for name, phrases in phrase_lists.items():
        rng, ordered = random.Random(name), sorted(set(phrases))
        for make, sizes in _SYNTHETIC_SIZES.items():
            for size in sizes:
                task = without_answers(make(name, ordered, size, rng), MISSING_SHARE, rng)
                made.append(Variation(task, Version.OTHER, _SYNTHETIC_WEIGHT))
    return [one for one in made if one.task.queries]


def _versions(task: Task, emphasis: float) -> Iterator[Variation]:
    """A list weighs as the root of its size. Hiding answers is what makes the probabilities honest."""
    rng, root = random.Random(task.name), len(task.queries) ** 0.5
    weight = emphasis / root
    yield Variation(task, Version.WHOLE, weight)
    yield Variation(without_answers(task, MISSING_SHARE, rng), Version.ANSWERS_MISSING, weight)
    quarter = task._replace(queries=rng.sample(task.queries, len(task.queries) // 4))
    yield Variation(without_answers(quarter, MISSING_SHARE, rng), Version.WEAK_MODEL, weight / 2)
    for _ in range(round(emphasis)):
        yield Variation(
            without_answers(redealt(task, rng), rng.choice([0, 0.3, 0.6]), rng), Version.OTHER, 0.7 * weight
        )
    for _ in range(int(1.5 * root)):
        yield Variation(excerpt_of(task, rng.choice(_EXCERPT_SIZES), rng), Version.OTHER, weight / 2)
