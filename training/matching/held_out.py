"""Cross-validation: figures for each labelled list from a scorer that never saw it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias
from zlib import crc32

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.errors import UserError
from phrasevec.matching.duplicates.grouping import link
from phrasevec.matching.duplicates.search import DEFAULT_CONFIDENCE
from training.matching.figures import Outcome, family_figures, pair_counts, precision_and_recall
from training.matching.fitting import OfTable, OfTask, ScorerSettings, Stages, fit_scorer
from training.matching.lists import Table, Task
from training.matching.variations import GENERATED, Version

Figures: TypeAlias = dict[str, dict[str, float | None]]

_MEASURED = (Version.WHOLE, Version.ANSWERS_MISSING, Version.SPARSE)


def cross_validate(tasks: Sequence[OfTask], tables: Sequence[OfTable], count: int, settings: ScorerSettings) -> Figures:
    """Whole lists are held out. In a family with too few, all the queries that share an answer are."""
    of_list = _folds_of_lists([one.variation.listed for one in tasks] + [one.variation.listed for one in tables], count)
    folds = [_folds_of_queries(task, of_list, count) for task in tasks]
    if len(set(np.concatenate(folds).tolist()) - {-1}) < 2:
        raise UserError("there are too few answers to hold some out; give more labelled rows, or --folds 0")
    measured = [
        (task, own, _blank_outcome(task))
        for task, own in zip(tasks, folds, strict=True)
        if task.variation.version in _MEASURED
    ]
    figures: Figures = {}
    for fold in range(count):
        learnt = [task._replace(is_learnt=own != fold) for task, own in zip(tasks, folds, strict=True)]
        stages = fit_scorer(
            learnt, [table for table in tables if of_list.get(table.variation.listed.name) != fold], settings
        )
        for task, own, outcome in (one for one in measured if fold in one[1]):
            record_outcome(stages, task, own == fold, outcome)
        for table in tables:
            if table.variation.version is Version.WHOLE and of_list.get(table.variation.listed.name, 0) == fold:
                figures[table.variation.listed.name] = table_figures(stages, table)
    return task_figures([(task, outcome) for task, _, outcome in measured]) | dict(sorted(figures.items()))


def record_outcome(stages: Stages, task: OfTask, chosen: np.ndarray, outcome: Outcome) -> None:
    ranked, queries = stages.ranked(task.examples), task.examples.queries[chosen]
    outcome.is_right[queries], outcome.sureness[queries] = (
        task.examples.is_right[ranked.best][chosen],
        stages.confidences(ranked)[chosen],
    )


def task_figures(outcomes: Sequence[tuple[OfTask, Outcome]]) -> Figures:
    families: dict[str, dict[Version, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for task, outcome in outcomes:
        families[outcome.task.family][task.variation.version].append(outcome)
    return {family: family_figures(*(found[version] for version in _MEASURED)) for family, found in families.items()}


def table_figures(stages: Stages, table: OfTable) -> dict[str, float | None]:
    listed, links, entries = table.variation.listed, table.examples.links, table.examples.entries
    assert isinstance(listed, Table)
    firsts = link(len(entries), links._replace(strengths=stages.duplicate_chances(table.examples)), DEFAULT_CONFIDENCE)
    return precision_and_recall(*pair_counts(firsts[entries].tolist(), [row.key for row in listed.rows]))


def _blank_outcome(task: OfTask) -> Outcome:
    listed = task.variation.listed
    assert isinstance(listed, Task)
    return Outcome(listed, np.zeros(len(listed.queries), bool), np.zeros(len(listed.queries)))


def _folds_of_lists(lists: Sequence[Task | Table], count: int) -> dict[str, int]:
    """Deal each family's lists out in turn. Lists whose names start with the same word stay together."""
    families: dict[str, dict[str, None]] = defaultdict(dict)
    for listed in (listed for listed in lists if listed.family != GENERATED):
        families[listed.family][listed.name] = None
    by_stem: dict[str, int] = {}
    folds: dict[str, int] = {}
    for names in (names for names in families.values() if len(names) >= count):
        stems = {name: re.split(r"(?<=[a-z])[-\d]", name.rpartition("/")[2])[0] for name in names}
        if len(set(stems.values())) < count:
            stems = {name: name for name in names}
        for turn, stem in enumerate(dict.fromkeys(stems.values())):
            by_stem.setdefault(stem, turn % count)
        folds |= {name: by_stem[stem] for name, stem in stems.items()}
    return folds


def _folds_of_queries(task: OfTask, of_list: dict[str, int], count: int) -> Ints:
    listed, queries = task.variation.listed, task.examples.queries.tolist()
    assert isinstance(listed, Task)
    if listed.family == GENERATED or listed.name in of_list:
        return np.full(len(queries), of_list.get(listed.name, -1))
    return np.array(
        [crc32(min(listed.queries[i].keys, default=listed.queries[i].fields[0]).encode()) % count for i in queries]
    )
