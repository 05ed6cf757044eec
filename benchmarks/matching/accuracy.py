"""How often `match` is right beside other methods, how honest its confidence is, and what a review adds.

    python -m benchmarks.matching.accuracy LISTS [--job-titles titles.csv]

LISTS is a folder of labelled lists, as `phrasevec-train scorer` reads them.
"""

import csv
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np
import orjson
import typer

from benchmarks.markdown import print_table
from benchmarks.matching import command
from benchmarks.matching.methods import METHODS, SHIPPED, Method
from phrasevec.model.folder import packaged_folder
from training.matching.figures import Outcome, family_figures
from training.matching.lists import Entry, Query, Task, read_tasks, without_answers
from training.matching.run import HELD_OUT
from training.matching.variations import MISSING_SHARE

_HELD_OUT = "**phrasevec, held out**"


def main(lists: Path, job_titles: Path | None = None) -> None:
    families: dict[str, list[Task]] = {}
    for task in [*read_tasks(lists), *([_job_titles(job_titles)] if job_titles else [])]:
        families.setdefault(task.family, []).append(task)
    results = {
        name: {family: _figures(method, tasks) for family, tasks in families.items()}
        for name, method in METHODS.items()
    }
    # The scorer was not fitted on a family that its own folder does not list.
    held_out = results[SHIPPED] | orjson.loads((packaged_folder("scorer") / HELD_OUT).read_bytes())
    for figure in ("right", "kept", "sure", "share"):
        rows = ({_HELD_OUT: held_out} | results).items()
        cells = ([name, *(f"{row[family][figure] or 0:.1f}" for family in families)] for name, row in rows)
        print_table([figure, *families], cells)
    reviews = [np.mean([_review(task) for task in tasks], axis=0) for tasks in families.values()]
    names = ["With no review", "With `--reviewed`"]
    print_table(
        ["right", *families], ([name, *(f"{100 * row[i]:.1f}" for row in reviews)] for i, name in enumerate(names))
    )


def _job_titles(path: Path) -> Task:
    """Every fifth vacancy's title against the rest. A match is right if it has the same occupation."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        titles = [Entry(row["vacancyTitle"], row["conceptUri"]) for row in csv.DictReader(file)]
    queries = [Query(text, frozenset([key])) for text, key in titles[::5]]
    return Task("job titles", "job titles", queries, [title for i, title in enumerate(titles) if i % 5])


def _figures(method: Method, tasks: Sequence[Task]) -> dict[str, float | None]:
    def outcome(task: Task) -> Outcome:
        rows, sureness = method(_texts(task.queries), _texts(task.reference))
        is_right = [task.reference[row].key in query.keys for row, query in zip(rows, task.queries, strict=True)]
        return Outcome(task, np.array(is_right), sureness)

    # The same answers go as in the scorer's own cross-validation.
    shortened = [without_answers(task, MISSING_SHARE, random.Random(task.name)) for task in tasks]
    return family_figures(list(map(outcome, tasks)), list(map(outcome, shortened)))


def _review(task: Task) -> tuple[float, float]:
    """The share right among half of the queries: first alone, then with the other half's matches marked yes or no."""

    def matched(queries: Sequence[Query], reviewed: Sequence[command.Record] = ()) -> list[command.Record]:
        records = command.match(_texts(queries), _texts(task.reference), reviewed=reviewed)
        return [
            record | {"correct": "yes" if task.reference[int(record["match_row"])].key in query.keys else "no"}
            for record, query in zip(records, queries, strict=True)
        ]

    first = matched(task.queries)
    before, after = (
        mean(record["correct"] == "yes" for record in records)
        for records in (first[1::2], matched(task.queries[1::2], first[::2]))
    )
    return before, after


def _texts(rows: Sequence[Query | Entry]) -> list[str]:
    return [row.text for row in rows]


if __name__ == "__main__":
    typer.run(main)
