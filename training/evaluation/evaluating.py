"""Systems side by side, on the public benchmarks or on a user's pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError, excerpt
from phrasevec.progress import say, track
from training.evaluation.benchmarks import MissingBenchmarkError
from training.evaluation.figures import Figure, Sampled, mean_of
from training.evaluation.own_pairs import score_pairs
from training.evaluation.report import Estimate, Report, Result
from training.evaluation.scoring import BENCHMARKS, Benchmark, Split, upper_bounds
from training.evaluation.served import in_vocabulary, parser_accuracy
from training.evaluation.similarity import Similarity
from training.pairs import Pairs


class BenchmarkReport(Report):
    split: Split
    parser: Result | None = None
    upper_bounds: dict[str, float] = {}
    skipped: dict[str, str] = {}  # by benchmark, the file that is missing

    def notes(self) -> list[str]:
        notes = [f"{name} was skipped: {path} is missing" for name, path in self.skipped.items()]
        if self.upper_bounds:
            bounds = ", ".join(f"{name} {value:.1f}" for name, value in self.upper_bounds.items())
            notes.append(f"Upper bound, from the raters' agreement: {bounds}")
        if self.parser:
            found = self.parser.scores["parser"]
            notes.append(f"Parser, head and relation right on the {self.parser.items} ML phrases: {found}")
        return notes + super().notes()


@dataclass(frozen=True)
class Evaluation:
    embedder: Embedder  # whose coverage and parser are reported
    systems: Mapping[str, Similarity]  # a column each
    difference: tuple[str, str, str] | None = None  # one more column: its name, and the two that it subtracts

    def on_pairs(self, name: str, pairs: Pairs, whole_file: Pairs | None = None) -> list[Result]:
        if not self.embedder.description.splits_text and not any(" " in one for pair in pairs.phrases for one in pair):
            say(f"{name}: each phrase is read as one word; for this model's language, put spaces between the words")
        found = {column: score_pairs(system, pairs, whole_file or pairs) for column, system in self.systems.items()}
        measures = next(iter(found.values()))
        return [self._result(name, each, {column: found[column][each] for column in found}) for each in measures]

    def on_benchmarks(self, folder: Path, split: Split, only: Sequence[str] = ()) -> BenchmarkReport:
        """A benchmark whose files are missing is skipped, unless `only` names it."""
        report = BenchmarkReport(model=self.embedder.model_id, results=[], split=split)
        figures: dict[str, dict[str, Figure]] = {}
        for name, benchmark in track(_chosen(split, only).items(), "benchmarks"):
            try:
                figures[name] = {column: benchmark.score(system, folder) for column, system in self.systems.items()}
            except MissingBenchmarkError as error:
                if only:
                    raise
                report.skipped[name] = str(error.path)
            else:
                report.results.append(self._result(name, benchmark.measure, figures[name]))
        if not figures:
            raise UserError(f"no {split} benchmarks in {folder}; expected files such as {min(report.skipped.values())}")
        counted = [name for name, benchmark in BENCHMARKS[split].items() if benchmark.in_mean]
        if figures.keys() >= set(counted):
            report.results.append(self._mean([result for result in report.results if result.name in counted], figures))
        if any(name.startswith("ML-") for name in figures):
            report.upper_bounds = {name: round(bound.value, 3) for name, bound in upper_bounds(folder).items()}
            parser = {"parser": parser_accuracy(self.embedder, folder)}
            report.parser = replace(self, difference=None)._result("ML", "accuracy", parser)
        return report

    def _result(self, name: str, measure: str, figures: Mapping[str, Figure]) -> Result:
        """The figures are of the same items."""
        first = next(iter(figures.values()))
        scores = self._estimates({column: figure.sampled for column, figure in figures.items()})
        coverage = round(first.coverage(in_vocabulary(self.embedder)), 3)
        return Result(name=name, measure=measure, items=len(first.items), coverage=coverage, scores=scores)

    def _mean(self, parts: Sequence[Result], figures: Mapping[str, Mapping[str, Figure]]) -> Result:
        means = {column: mean_of([figures[part.name][column].sampled for part in parts]) for column in self.systems}
        return Result(
            name="score",
            measure=f"mean of {len(parts)}",
            items=sum(part.items for part in parts),
            coverage=round(float(np.mean([part.coverage for part in parts])), 3),
            scores=self._estimates(means),
        )

    def _estimates(self, columns: dict[str, Sampled]) -> dict[str, Estimate]:
        if self.difference:
            name, first, second = self.difference
            columns[name] = columns[first].minus(columns[second])
        return {name: Estimate.of(sampled) for name, sampled in columns.items()}


def _chosen(split: Split, only: Sequence[str]) -> dict[str, Benchmark]:
    benchmarks = BENCHMARKS[split]
    names = {name.lower(): name for name in benchmarks}
    if unknown := [name for name in only if name.lower() not in names]:
        raise UserError(f"no {split} benchmark is called {excerpt(unknown[0])}; choose from {', '.join(benchmarks)}")
    return {names[name.lower()]: benchmarks[names[name.lower()]] for name in only or benchmarks}
