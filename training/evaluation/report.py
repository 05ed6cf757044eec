"""Figures as a table for people, or as JSON for programs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.table import Column, Table

from training.evaluation.figures import Doubles, Figure, interval


class Estimate(BaseModel):
    """Out of 100, with a 95% bootstrap interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, resampled: Doubles) -> Self:
        low, high = interval(resampled)
        return cls(value=round(value, 3), low=round(low, 3), high=round(high, 3))

    def __str__(self) -> str:
        return f"{self.value:.1f} [{self.low:.1f},{self.high:.1f}]"


class Result(BaseModel):
    name: str
    measure: str
    items: int
    coverage: float  # the percentage of items with no word outside the vocabulary
    scores: dict[str, Estimate]

    @classmethod
    def of(cls, name: str, measure: str, figures: Mapping[str, Figure], is_known: Callable[[str], bool]) -> Self:
        """The figures are of the same items."""
        first = next(iter(figures.values()))
        scores = {column: Estimate.around(figure.value, figure.resampled) for column, figure in figures.items()}
        coverage = round(first.coverage(is_known), 3)
        return cls(name=name, measure=measure, items=len(first.items), coverage=coverage, scores=scores)


class Report(BaseModel):
    model: str
    results: list[Result]

    def notes(self) -> list[str]:
        return []

    def show(self, *, as_json: bool) -> None:
        if as_json:
            print(self.model_dump_json(indent=1))
            return
        console = Console(markup=False, highlight=False, emoji=False)
        if not console.is_terminal:
            console.width = 1000  # one line a result, for grep
        if self.results:
            console.print(f"{self.model}: figures out of 100, with 95% bootstrap intervals", soft_wrap=True)
            console.print(_table(self.results))
        for note in self.notes():
            console.print(note, soft_wrap=True)


def mean_of(figures: Sequence[Figure]) -> Estimate:
    value = float(np.mean([figure.value for figure in figures]))
    return Estimate.around(value, np.mean([figure.resampled for figure in figures], axis=0))


def _table(results: Sequence[Result]) -> Table:
    """On a narrow terminal, an interval moves to the line below its figure."""
    numeric = (Column(name, justify="right", overflow="fold") for name in ("items", "coverage", *results[0].scores))
    table = Table(
        Column("", overflow="fold"), "measure", *numeric, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for result in results:
        counts = f"{result.items:,}", f"{result.coverage:.1f}%"
        table.add_row(result.name, result.measure, *counts, *map(str, result.scores.values()))
    return table
