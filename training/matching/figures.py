"""How well a method matches a family of lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools
from training.matching.lists import Task

SURE = 0.9


class Outcome(NamedTuple):
    """Of one task: for each query, whether its best match is right, and how sure the method was."""

    task: Task
    is_right: Bools
    sureness: np.ndarray


def family_figures(whole: Sequence[Outcome], answers_missing: Sequence[Outcome]) -> dict[str, float | None]:
    """Out of 100. `docs/matching.md` says what each means."""
    sure = np.concatenate([outcome.is_right[outcome.sureness >= SURE] for outcome in answers_missing])
    shares = {
        "right": np.mean([outcome.is_right.mean() for outcome in whole]),
        "kept": np.mean([_kept(outcome) for outcome in answers_missing]),
        "sure": sure.mean() if len(sure) else None,
        "share": len(sure) / sum(len(outcome.is_right) for outcome in answers_missing),
    }
    return {name: share and round(100 * float(share), 1) for name, share in shares.items()}


def _kept(outcome: Outcome) -> float:
    """The share of answerable queries that the best floor keeps, at a precision of 90%."""
    keys = {entry.key for entry in outcome.task.reference}
    answerable = sum(not keys.isdisjoint(query.keys) for query in outcome.task.queries)
    _, levels = np.unique(-outcome.sureness, return_inverse=True)
    right, kept = np.bincount(levels, outcome.is_right).cumsum(), np.bincount(levels).cumsum()
    return float(right.max(initial=0, where=right >= 0.9 * kept)) / max(answerable, 1)
