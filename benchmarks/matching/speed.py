"""The cost of `match` and `dedupe` beside their peers, on two cores against one, and as a list grows.

    python -m benchmarks.matching.speed PHRASES [--only PART] [--rounds 5]

PHRASES has one phrase a line, such as job titles, from which the lists are made.
"""

import sys
import tempfile
from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import compress
from pathlib import Path
from statistics import mean
from typing import Annotated, NamedTuple

import numpy as np
import typer

import phrasevec
from benchmarks.markdown import print_table
from benchmarks.matching.command import write_rows
from benchmarks.matching.generated import PERSON, lists_to_match, people
from benchmarks.matching.peers import read_column
from benchmarks.matching.timing import Command, take_turns
from phrasevec.arrays import unit
from phrasevec.matching.candidates import BY_MEANING
from phrasevec.search.approximate import ApproximateIndex
from phrasevec.search.index import SAME_SCORE, Index
from tests.servers import PHRASEVEC
from training.matching.figures import pair_counts
from training.matching.lists import read_phrases

_PEERS = [sys.executable, "-m", "benchmarks.matching.peers"]
_ONE_CORE = ["taskset", "--cpu-list", "0"]


class Part(StrEnum):
    MATCH = "match"
    LARGE_MATCH = "large-match"
    DEDUPE = "dedupe"
    CORES = "cores"
    MILLION_MATCH = "million-match"
    MILLION_DEDUPE = "million-dedupe"
    INDEX = "index"


class Job(NamedTuple):
    name: str
    ours: Command
    peer: Command
    quality: Callable[[Path], str]  # of an output


def main(
    phrases: Path,
    only: Annotated[list[Part] | None, typer.Option(help="Run just these parts.")] = None,
    rounds: int = 5,
) -> None:
    listed = read_phrases(phrases)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in only or Part:
            match part:
                case Part.MATCH | Part.LARGE_MATCH:
                    sizes = (10_000, 20_000) if part is Part.MATCH else (200_000, 200_000)
                    beside_peer(matching(folder, listed, *sizes), matching(folder, listed, 1, 1), folder, rounds)
                case Part.DEDUPE:
                    beside_peer(deduping(folder, 100_000), deduping(folder, 2), folder, rounds)
                case Part.CORES:
                    on_two_cores([matching(folder, listed, 50_000, 20_000), deduping(folder, 50_000)], folder, rounds)
                case Part.MILLION_MATCH:
                    as_it_grows([matching(folder, listed, size, size) for size in (10**5, 10**6)], folder, rounds)
                case Part.MILLION_DEDUPE:
                    as_it_grows([deduping(folder, size) for size in (10**5, 10**6)], folder, rounds)
                case Part.INDEX:
                    index_recall(listed)


def matching(folder: Path, phrases: Sequence[str], queries: int, rows: int) -> Job:
    asked, reference, answers, is_clear = lists_to_match(phrases, queries, rows)
    left, right = (write_rows(folder / f"{rows}-{i}.csv", zip(texts)) for i, texts in enumerate([asked, reference]))

    def right_share(out: Path) -> str:
        right = [row == str(answer) for row, answer in zip(read_column(out, "match_row"), answers, strict=True)]
        clear = f"{100 * mean(compress(right, is_clear)):.1f} of the {100 * mean(is_clear):.1f}% that fit one row"
        return f"{100 * mean(right):.1f} right; {clear}"

    ours = [*PHRASEVEC, "match", left, "--against", right, "--column", "text", "--out"]
    return Job(f"match, {queries:,} against {rows:,}", ours, [*_PEERS, "trigrams", left, right], right_share)


def deduping(folder: Path, count: int) -> Job:
    rows, keys = people(count)
    path = write_rows(folder / str(count) / "generated-people.csv", rows, PERSON)

    def f1(out: Path) -> str:
        right, joined, true = pair_counts(read_column(out, "group"), keys)
        return f"F1 {200 * right / (joined + true):.1f}, recall {100 * right / true:.1f}"

    ours = [*PHRASEVEC, "dedupe", path, "--keep", "all", "--out"]
    return Job(f"dedupe, {count:,}", ours, [*_PEERS, "splink", path], f1)


def beside_peer(job: Job, least: Job, folder: Path, rounds: int) -> None:
    """Start-up is the cost of the `least` job. Splink cannot fit so few rows, so its own is that of its imports."""
    outs, is_splink = [folder / "ours.csv", folder / "peer.csv"], "splink" in job.peer
    idle = [sys.executable, "-c", "import benchmarks.matching.splink_peer"] if is_splink else [*least.peer, outs[1]]
    costs = take_turns([[*least.ours, outs[0]], idle, [*job.ours, outs[0]], [*job.peer, outs[1]]], rounds)
    seconds = [whole.cpu - start.cpu for start, whole in zip(costs[:2], costs[2:], strict=True)]
    print_table(
        [job.name, "CPU less start-up, s", "Against the peer", "MB", "Quality"],
        (
            [name, f"{cpu:.1f}", f"{cpu / seconds[1]:.2f}", f"{cost.megabytes:,.0f}", job.quality(out)]
            for name, cpu, cost, out in zip(["phrasevec", "peer"], seconds, costs[2:], outs, strict=True)
        ),
    )


def on_two_cores(jobs: Sequence[Job], folder: Path, rounds: int) -> None:
    rows, outs = [], [folder / "one.csv", folder / "two.csv"]
    for job in jobs:
        one, two = take_turns([[*_ONE_CORE, *job.ours, outs[0]], [*job.ours, outs[1]]], rounds)
        is_same = outs[0].read_bytes() == outs[1].read_bytes()
        rows.append([job.name, f"{one.wall:.1f}", f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}", str(is_same)])
    print_table(["Wall time, s", "One core", "Every core", "Ratio", "Same output"], rows)


def as_it_grows(jobs: Sequence[Job], folder: Path, rounds: int) -> None:
    outs = [folder / f"{i}.csv" for i in range(len(jobs))]
    costs = take_turns([[*job.ours, out] for job, out in zip(jobs, outs, strict=True)], rounds)
    print_table(
        ["", "CPU, s", "Against the first", "MB", "Quality"],
        (
            [job.name, f"{cost.cpu:.0f}", f"{cost.cpu / costs[0].cpu:.1f}", f"{cost.megabytes:,.0f}", job.quality(out)]
            for job, cost, out in zip(jobs, costs, outs, strict=True)
        ),
    )


def index_recall(phrases: Sequence[str]) -> None:
    """Print how many of a query's nearest rows by cosine the approximate index finds."""
    model, rows = phrasevec.load(), []
    for size in (200_000, 10**6):
        queries, reference = (unit(model.encode(texts)) for texts in lists_to_match(phrases, 1000, size)[:2])
        exact, found = Index.of(reference), ApproximateIndex(reference, np.arange(size)).search(queries, BY_MEANING)
        true = [exact.search(query[None], BY_MEANING)[0] for query in queries]
        shares = (
            mean(
                np.sum(own.scores[:k] >= other.scores[k - 1] - SAME_SCORE) / k
                for own, other in zip(found, true, strict=True)
            )
            for k in (1, BY_MEANING)
        )
        rows.append([f"{size:,}", *(f"{100 * share:.1f}" for share in shares)])
    print_table(["Rows", "Recall of the nearest", f"Of the nearest {BY_MEANING}"], rows)


if __name__ == "__main__":
    typer.run(main)
