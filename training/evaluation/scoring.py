"""The public benchmarks by name, for any system that scores two texts."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from training.evaluation import benchmarks as read
from training.evaluation import tasks
from training.evaluation.figures import Figure
from training.evaluation.similarity import Similarity

Split: TypeAlias = Literal["dev", "test"]


class Benchmark(NamedTuple):
    measure: str
    score: Callable[[Similarity, Path], Figure]
    in_mean: bool = True


def _rated(pairs: Callable[[Path], list[read.RatedPair]]) -> Benchmark:
    return Benchmark("Spearman", lambda similarity, folder: tasks.correlation(similarity, pairs(folder)))


def _mitchell_lapata(kind: str) -> Benchmark:
    return _rated(lambda folder: read.mitchell_lapata(folder, kind))


def _with_splits(split: Split) -> dict[str, Benchmark]:
    part = "train" if split == "dev" else "test"  # Turney and SemEval have no dev sets

    def turney_5(similarity: Similarity, folder: Path) -> Figure:
        return tasks.multiple_choice(similarity, read.turney(folder, part))

    def turney_10(similarity: Similarity, folder: Path) -> Figure:
        return tasks.multiple_choice(similarity, read.turney(folder, part), with_reversal=True)

    def semeval(similarity: Similarity, folder: Path) -> Figure:
        return tasks.binary_choice(similarity, read.semeval(folder, part), read.semeval(folder, "train"))

    def ppdb_mrr(similarity: Similarity, folder: Path) -> Figure:
        pairs = read.answered(read.ppdb_bigrams(folder, split))
        return tasks.reciprocal_rank(similarity, pairs, read.frequent_words(folder))

    def turney_mrr(similarity: Similarity, folder: Path) -> Figure:
        return tasks.reciprocal_rank(similarity, read.answered(read.turney(folder, part)), read.frequent_words(folder))

    return {
        "PPDB-rated": _rated(lambda folder: read.rated_ppdb(folder, split)),
        "Turney-5": Benchmark("accuracy", turney_5),
        "Turney-10": Benchmark("accuracy", turney_10),
        "SemEval": Benchmark("accuracy", semeval),
        "PPDB-MRR": Benchmark("MRR@10k", ppdb_mrr),
        "Turney-MRR": Benchmark("MRR@10k", turney_mrr, in_mean=False),
    }


BENCHMARKS: dict[Split, dict[str, Benchmark]] = {
    "test": {
        **{f"ML-{short}": _mitchell_lapata(kind) for short, kind in read.MITCHELL_LAPATA_KINDS.items()},
        "BiRD": Benchmark(
            "Pearson", lambda similarity, folder: tasks.correlation(similarity, read.bird(folder), linear=True)
        ),
        "KS14": _rated(read.kartsaklis_sadrzadeh),
        **_with_splits("test"),
    },
    "dev": {
        **_with_splits("dev"),
        "SimLex": _rated(read.simlex),
        "MEN": _rated(read.men),
        "jobs": Benchmark(
            "accuracy", lambda similarity, folder: tasks.nearest_shares_label(similarity, read.job_titles(folder))
        ),
        "joins": Benchmark(
            "accuracy", lambda similarity, folder: tasks.join_accuracy(similarity, read.fuzzy_joins(folder))
        ),
    },
}


def score(name: str, similarity: Similarity, folder: Path, split: Split = "test") -> Figure:
    return BENCHMARKS[split][name].score(similarity, folder)


def upper_bounds(folder: Path) -> dict[str, Figure]:
    """How well Mitchell and Lapata's raters agree with one another."""
    kinds = read.MITCHELL_LAPATA_KINDS.items()
    return {f"ML-{short}": tasks.human_agreement(read.mitchell_lapata(folder, kind)) for short, kind in kinds}
