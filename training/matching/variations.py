"""What the scorer learns from: each labelled list in several versions, and generated lists."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from training.matching.generated import tasks as generated_tasks
from training.matching.generated.shapes import TABLE_SHAPES, TEXT_SHAPES
from training.matching.generated.tables import large_group_rows, long_rows, mixed_rows, nearly_clean_rows, table_rows
from training.matching.generated.world import Sources
from training.matching.lists import (
    Table,
    Task,
    excerpt_of,
    joined,
    reshuffled,
    sample_of,
    with_fewer_queries,
    without_answers,
)

GENERATED = "generated"  # the family of the lists that have no file
MISSING_SHARE, SPARSE_SHARE = 0.3, 0.9
MOST_QUERIES = 1200  # of one list

_LEAST_LISTS = 4  # a family with fewer counts as if it had this many
_EXCERPT_SIZES = (2, 3, 5, 10, 30, 100)
_TASK_SIZES = (2, 3, 4, 6, 10) * 3 + (30, 100, 400)
_CASE_SIZES = (1, 1, 2, 2, 2, 3, 8, 8, 8, 30, 30, 100, 200, 600)
_TABLE_SIZES = (2,) * 36 + (3, 4, 4, 6, 6, 10) * 2 + (20, 20, 40, 40, 80, 200, 200, 500)
_SAMPLES = [(30, 0.3), (100, 0.3), (100, 1), (300, 0.03), (300, 1), (1000, 0.3), (2500, 0.03)]  # rows, duplicates kept
_CROWD_SIZES = (15, 15, 15, 15, 40, 40, 40, 40, 40, 40, 100, 100, 100, 200, 300)
_CLEAN_SIZES = (15, 15, 15, 30, 30, 60, 120) * 3
_GROUPED_SIZES = (40, 40, 40, 80, 80, 160)
_LONG_SIZES, _LONGEST_TABLE = (600, 3000), 20_000
_LARGE_TABLE = 2500
# Weights
_GENERATED_QUERY, _GENERATED_CASE, _GENERATED_TABLE, _MIXED_TABLE, _LONG_TABLE = 0.04, 0.2, 2.0, 16.0, 12.0
_JOINED_TABLE, _SAMPLED_TABLE, _WHOLE_TABLE = 2.0, 2.0, 20.0


class Version(Enum):
    WHOLE = auto()
    ANSWERS_MISSING = auto()
    SPARSE = auto()
    OTHER_RATE = auto()
    WEAK_MODEL = auto()  # so that the scorer copes with a model that a user built from little text
    LONG = auto()  # a table for the one network that reads what a whole list says
    OTHER = auto()

    @property
    def has_usual_rate(self) -> bool:
        return self not in (Version.SPARSE, Version.OTHER_RATE)


class Variation(NamedTuple):
    listed: Task | Table
    version: Version
    weight: float  # of each query of a task; a table's pairs together weigh this times the root of their number


def of_labelled(
    tasks: Sequence[Task], tables: Sequence[Table], joined_families: Collection[str]
) -> Iterator[list[Variation]]:
    """Yield each list's versions together, since they share their texts."""
    lists = Counter(task.family for task in tasks)
    for task in tasks:
        versions = list(_task_versions(task, max(1, _LEAST_LISTS / lists[task.family])))
        if task.family in joined_families:
            rng, table = random.Random(task.name), joined(task)
            sizes = ((_LARGE_TABLE, 1), (200, 1))
            versions += [Variation(sample_of(table, *size, rng), Version.OTHER, _JOINED_TABLE) for size in sizes]
        yield versions
    for table in tables:
        rng = random.Random(table.name)
        samples = (Variation(sample_of(table, *size, rng), Version.OTHER, _SAMPLED_TABLE) for size in _SAMPLES * 2)
        yield [Variation(table, Version.WHOLE, _WHOLE_TABLE), *samples]


def generated(sources: Sources, seed: int) -> list[Variation]:
    """Make one round of generated lists. Each seed gives others."""
    rng, name = random.Random(seed), f"generated {seed}"
    lists = [generated_tasks.of_shape(rng.choice(TEXT_SHAPES), size, sources, rng) for size in _TASK_SIZES]
    lists += [generated_tasks.of_shape(rng.choice(TABLE_SHAPES), size, sources, rng) for size in _TASK_SIZES[1::2]]
    cases = [generated_tasks.of_cases(size, sources, rng) for size in _CASE_SIZES]
    sizes = [(shapes, size) for shapes in (TEXT_SHAPES, TABLE_SHAPES) for size in _TABLE_SIZES]
    sizes += [((TEXT_SHAPES, TABLE_SHAPES)[seed // 3 % 2], _LARGE_TABLE)] * (seed % 3 == 0)
    tables = [table_rows(rng.choice(shapes), size, sources, rng) for shapes, size in sizes]
    mixed = [mixed_rows(size, sources, rng) for size in _CROWD_SIZES]
    mixed += [nearly_clean_rows(rng.choice(TABLE_SHAPES), size, sources, rng) for size in _CLEAN_SIZES]
    groups = [large_group_rows(size, sources, rng) for size in _GROUPED_SIZES]
    long_sizes = [*_LONG_SIZES, _LONGEST_TABLE] if seed % 5 == 0 else _LONG_SIZES
    long = [long_rows(rng.choice(TABLE_SHAPES), size, sources, rng) for size in long_sizes]
    version = Version.OTHER if seed % 10 else Version.WEAK_MODEL
    return [
        *(Variation(Task(GENERATED, name, *both), version, _GENERATED_QUERY) for both in lists),
        *(Variation(Task(GENERATED, name, *both), version, _GENERATED_CASE) for both in cases),
        *(Variation(Table(GENERATED, name, rows), version, _GENERATED_TABLE) for rows in tables),
        *(Variation(Table(GENERATED, name, rows), version, _MIXED_TABLE) for rows in mixed),
        *(Variation(Table(GENERATED, name, rows), version, _GENERATED_TABLE) for rows in groups),
        *(Variation(Table(GENERATED, name, rows), Version.LONG, _LONG_TABLE) for rows in long),
    ]


def _task_versions(task: Task, emphasis: float) -> Iterator[Variation]:
    """A list weighs as the root of its size. Hiding answers is what makes the probabilities honest."""
    rng = random.Random(task.name)
    whole, task = task, with_fewer_queries(task, MOST_QUERIES, rng)
    root = len(task.queries) ** 0.5
    weight = emphasis / root
    yield Variation(task, Version.WHOLE, weight)
    yield Variation(without_answers(task, MISSING_SHARE, rng), Version.ANSWERS_MISSING, weight)
    yield Variation(without_answers(task, SPARSE_SHARE, rng), Version.SPARSE, weight)
    half = with_fewer_queries(task, max(200, len(task.queries) // 2), rng)
    yield Variation(without_answers(half, rng.choice([0.6, 0.75, 0.95]), rng), Version.OTHER_RATE, weight)
    quarter = with_fewer_queries(task, len(task.queries) // 4, rng)
    yield Variation(without_answers(quarter, MISSING_SHARE, rng), Version.WEAK_MODEL, weight / 2)
    other = with_fewer_queries(reshuffled(whole, rng), len(half.queries), rng)
    yield Variation(without_answers(other, rng.choice([0, 0.3, 0.6]), rng), Version.OTHER, weight)
    for _ in range(int(0.7 * root)):
        yield Variation(excerpt_of(task, rng.choice(_EXCERPT_SIZES), rng), Version.OTHER, weight)
