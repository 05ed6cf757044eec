"""A model's composers side by side, on the public benchmarks or on a user's pairs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError, excerpt
from phrasevec.progress import say, track
from training.evaluation.benchmarks import MissingBenchmarkError
from training.evaluation.figures import Figure
from training.evaluation.own_pairs import score_pairs
from training.evaluation.report import Report, Result, mean_of
from training.evaluation.scoring import BENCHMARKS, Benchmark, Split, upper_bounds
from training.evaluation.served import encoder, in_vocabulary, parser_accuracy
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
        return notes


def evaluate_pairs(embedder: Embedder, composers: Sequence[str], pairs: Pairs, name: str) -> Report:
    if not embedder.description.splits_text and not any(" " in text for pair in pairs.phrases for text in pair):
        say(f"{name}: each phrase is read as one word; for this model's language, put spaces between the words")
    figures = {composer: score_pairs(encoder(embedder, composer), pairs, pairs) for composer in composers}
    results = [
        Result.of(
            name, measure, {composer: figures[composer][measure] for composer in figures}, in_vocabulary(embedder)
        )
        for measure in figures[composers[0]]
    ]
    return Report(model=embedder.model_id, results=results)


def evaluate_benchmarks(
    embedder: Embedder, composers: Sequence[str], folder: Path, split: Split, only: Sequence[str] = ()
) -> BenchmarkReport:
    """A benchmark whose files are missing is skipped, unless `only` names it."""
    report, is_known = BenchmarkReport(model=embedder.model_id, results=[], split=split), in_vocabulary(embedder)
    figures: dict[str, dict[str, Figure]] = {}
    for name, benchmark in track(_chosen(split, only).items(), "benchmarks"):
        try:
            figures[name] = {composer: benchmark.score(encoder(embedder, composer), folder) for composer in composers}
        except MissingBenchmarkError as error:
            if only:
                raise
            report.skipped[name] = str(error.path)
        else:
            report.results.append(Result.of(name, benchmark.measure, figures[name], is_known))
    if not figures:
        raise UserError(f"no {split} benchmarks in {folder}; expected files such as {min(report.skipped.values())}")
    counted = [name for name, benchmark in BENCHMARKS[split].items() if benchmark.in_mean]
    if figures.keys() >= set(counted):
        parts = [result for result in report.results if result.name in counted]
        report.results.append(_mean(parts, figures))
    if any(name.startswith("ML-") for name in figures):
        report.upper_bounds = {name: round(bound.value, 3) for name, bound in upper_bounds(folder).items()}
        report.parser = Result.of("ML", "accuracy", {"parser": parser_accuracy(embedder, folder)}, is_known)
    return report


def _chosen(split: Split, only: Sequence[str]) -> dict[str, Benchmark]:
    benchmarks = BENCHMARKS[split]
    names = {name.lower(): name for name in benchmarks}
    if unknown := [name for name in only if name.lower() not in names]:
        raise UserError(f"no {split} benchmark is called {excerpt(unknown[0])}; choose from {', '.join(benchmarks)}")
    return {names[name.lower()]: benchmarks[names[name.lower()]] for name in only or benchmarks}


def _mean(parts: Sequence[Result], figures: Mapping[str, Mapping[str, Figure]]) -> Result:
    return Result(
        name="score",
        measure=f"mean of {len(parts)}",
        items=sum(part.items for part in parts),
        coverage=round(float(np.mean([part.coverage for part in parts])), 3),
        scores={composer: mean_of([figures[part.name][composer] for part in parts]) for composer in parts[0].scores},
    )
