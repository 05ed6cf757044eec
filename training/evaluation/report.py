"""Figures as a table for people, or as JSON for programs."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.table import Column, Table

from phrasevec.progress import say
from training.evaluation.figures import Sampled


class Estimate(BaseModel):
    """Out of 100, with a 95% bootstrap interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, sampled: Sampled) -> Self:
        low, high = sampled.interval()
        return cls(value=round(sampled.value, 3), low=round(low, 3), high=round(high, 3))

    def __str__(self) -> str:
        return f"{self.value:.1f} [{self.low:.1f},{self.high:.1f}]"


class Result(BaseModel):
    name: str
    measure: str
    items: int
    coverage: float  # the percentage of items with no word outside the vocabulary
    scores: dict[str, Estimate]


class Report(BaseModel):
    model: str
    results: list[Result]
    against: str | None = None  # the model that it is compared with
    warnings: list[str] = []

    def notes(self) -> list[str]:
        if not self.against:
            return []
        return [f"Against {self.against}. The difference is paired. Coverage is that of the first model."]

    def show(self, *, as_json: bool) -> None:
        """Warnings come last, on standard error, so that they are seen even if the rest goes to a file."""
        if as_json:
            print(self.model_dump_json(indent=1), flush=True)
        else:
            self._print()
        for warning in self.warnings:
            say(f"warning: {warning}")

    def _print(self) -> None:
        console = Console(markup=False, highlight=False, emoji=False)
        if not console.is_terminal:
            console.width = 1000  # one line a result, for grep
        if self.results:
            console.print(f"{self.model}: figures out of 100, with 95% bootstrap intervals", soft_wrap=True)
            console.print(_table(self.results))
        for note in self.notes():
            console.print(note, soft_wrap=True)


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
