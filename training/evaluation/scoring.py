"""The public benchmarks by name, for any function from texts to vectors.

score("ML-AN", encode, folder).value
"""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from training.evaluation import benchmarks as read
from training.evaluation import tasks
from training.evaluation.figures import Figure
from training.evaluation.tasks import Encode

Split: TypeAlias = Literal["dev", "test"]


class Benchmark(NamedTuple):
    measure: str
    score: Callable[[Encode, Path], Figure]
    in_mean: bool = True


def _rated(pairs: Callable[[Path], list[read.RatedPair]]) -> Benchmark:
    return Benchmark("Spearman", lambda encode, folder: tasks.correlation(encode, pairs(folder)))


def _mitchell_lapata(kind: str) -> Benchmark:
    return _rated(lambda folder: read.mitchell_lapata(folder, kind))


def _with_splits(split: Split) -> dict[str, Benchmark]:
    part = "train" if split == "dev" else "test"  # Turney and SemEval have no dev sets

    def turney_5(encode: Encode, folder: Path) -> Figure:
        return tasks.multiple_choice(encode, read.turney(folder, part))

    def turney_10(encode: Encode, folder: Path) -> Figure:
        return tasks.multiple_choice(encode, read.turney(folder, part), with_reversal=True)

    def semeval(encode: Encode, folder: Path) -> Figure:
        return tasks.binary_choice(encode, read.semeval(folder, part), read.semeval(folder, "train"))

    def ppdb_mrr(encode: Encode, folder: Path) -> Figure:
        pairs = tasks.answered(read.ppdb_bigrams(folder, split))
        return tasks.reciprocal_rank(encode, pairs, read.frequent_words(folder))

    def turney_mrr(encode: Encode, folder: Path) -> Figure:
        return tasks.reciprocal_rank(encode, tasks.answered(read.turney(folder, part)), read.frequent_words(folder))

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
        "BiRD": Benchmark("Pearson", lambda encode, folder: tasks.correlation(encode, read.bird(folder), linear=True)),
        "KS14": _rated(read.kartsaklis_sadrzadeh),
        **_with_splits("test"),
    },
    "dev": {
        **_with_splits("dev"),
        "SimLex": _rated(read.simlex),
        "MEN": _rated(read.men),
        "jobs": Benchmark(
            "accuracy", lambda encode, folder: tasks.nearest_shares_label(encode, read.job_titles(folder))
        ),
        "joins": Benchmark("accuracy", lambda encode, folder: tasks.join_accuracy(encode, read.fuzzy_joins(folder))),
    },
}


def score(name: str, encode: Encode, folder: Path, split: Split = "test") -> Figure:
    return BENCHMARKS[split][name].score(encode, folder)


def upper_bounds(folder: Path) -> dict[str, Figure]:
    """How well Mitchell and Lapata's raters agree with one another."""
    kinds = read.MITCHELL_LAPATA_KINDS.items()
    return {f"ML-{short}": tasks.human_agreement(read.mitchell_lapata(folder, kind)) for short, kind in kinds}
