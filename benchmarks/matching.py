"""Precision and recall of `phrasevec match` at each score floor, and whether a collection gives the same answers.

    python -m benchmarks.matching DATA

DATA holds job-titles/titles.csv and autofj/*/{left,right,gt}.csv. docs/matching.md says where they come from.
"""

import csv
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import httpx
import typer

from benchmarks.markdown import print_table
from phrasevec.columns import chunks
from phrasevec.tables.table import Dialect, open_table
from tests.servers import PHRASEVEC, environment, running

Record: TypeAlias = dict[str, str]

FLOORS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
MARGINS = (0.02, 0.05, 0.1, 0.2)
DEDUPE_FLOORS = (1.0, 0.95, 0.9, 0.8)
K = 3


class Labelled(NamedTuple):
    text: str
    answer: str


class Task(NamedTuple):
    name: str
    queries: list[Labelled]
    reference: list[Labelled]


class Outcome(NamedTuple):
    score: float
    margin: float
    right: bool
    answerable: bool  # the reference holds its answer


def main(data: Path) -> None:
    titles = [Labelled(row["vacancyTitle"], row["conceptUri"]) for row in read(data / "job-titles/titles.csv")]
    jobs = Task("job-titles", titles[::5], [title for i, title in enumerate(titles) if i % 5])
    joins = [join_task(answers.parent) for answers in sorted(data.glob("autofj/*/gt.csv"))]
    if not joins:
        sys.exit(f"{data} has no autofj/*/gt.csv")

    with tempfile.TemporaryDirectory() as scratch, running() as server:
        folder = Path(scratch)
        print(server.client.get("/info").json()["model"], end="\n\n")
        matches = {task.name: match(task, folder) for task in [jobs, *joins]}
        agreements = [agreement(task, matches[task.name], folder, server.client) for task in [jobs, *joins]]
        print_table(["Task", "Queries", "Reference", "Best is right", f"Same top {K} from a collection"], agreements)
        results = {
            "Job titles": outcomes(jobs, matches[jobs.name]),
            "Names": [outcome for task in joins for outcome in outcomes(task, matches[task.name])],
            "Names, half missing": [
                outcome for task in map(half_missing, joins) for outcome in outcomes(task, match(task, folder))
            ],
        }
        print_trade_off("score", FLOORS, results)
        print_trade_off("margin", MARGINS, results)
        every_title = write(folder / "titles.csv", titles)
        print_table(["Dedupe floor", "Duplicates", "Same occupation"], (dedupe(every_title, f) for f in DEDUPE_FLOORS))


def join_task(folder: Path) -> Task:
    answers = {row["id_r"]: row["id_l"] for row in read(folder / "gt.csv", "title_r")}
    queries = [Labelled(row["title"], answers[row["id"]]) for row in read(folder / "right.csv")]
    return Task(folder.name, queries, [Labelled(row["title"], row["id"]) for row in read(folder / "left.csv")])


def half_missing(task: Task) -> Task:
    """Real lists lack many of the things asked for, and that is what a floor is for."""
    gone = set(list(dict.fromkeys(query.answer for query in task.queries))[::2])
    return Task(f"{task.name}-half", task.queries, [row for row in task.reference if row.answer not in gone])


def match(task: Task, folder: Path) -> list[list[Record]]:
    """Each query's best matches, one for each answer, so that a margin is to another answer."""
    queries = write(folder / "queries.csv", task.queries)
    reference = write(folder / f"{task.name}.csv", task.reference)
    return list(chunks(phrasevec("match", queries, "--against", reference, "-k", K, "--group-by", "answer"), K))


def agreement(task: Task, matches: Sequence[Sequence[Record]], folder: Path, client: httpx.Client) -> list[str]:
    phrasevec("load", folder / f"{task.name}.csv", "--url", client.base_url)
    results = []
    for some in chunks(task.queries):
        search = {"queries": [query.text for query in some], "collection": task.name, "k": K, "group_by": "answer"}
        results += client.post("/nearest", json=search).raise_for_status().json()["results"]
    same = sum(
        all(
            row["match_row"] == neighbor["metadata"]["row"] and abs(float(row["score"]) - neighbor["score"]) < 1e-5
            for row, neighbor in zip(rows, result["neighbors"], strict=True)
        )
        for rows, result in zip(matches, results, strict=True)
    )
    right = sum(outcome.right for outcome in outcomes(task, matches))
    return [task.name, f"{len(matches):,}", f"{len(task.reference):,}", percent(right, len(matches)), f"{same:,}"]


def outcomes(task: Task, matches: Iterable[Sequence[Record]]) -> list[Outcome]:
    held = {row.answer for row in task.reference}
    return [
        Outcome(float(row["score"]), float(row["margin"]), row["match_answer"] == row["answer"], row["answer"] in held)
        for row, *_ in matches
    ]


def dedupe(file: Path, floor: float) -> list[str]:
    firsts: dict[str, Record] = {}
    rows = phrasevec("dedupe", file, "--min-score", floor)
    repeats = [row for row in rows if firsts.setdefault(row["group"], row) is not row]
    right = sum(row["answer"] == firsts[row["group"]]["answer"] for row in repeats)
    return [f"{floor:.2f}", f"{len(repeats):,}", percent(right, len(repeats))]


def print_trade_off(field: str, floors: Sequence[float], results: dict[str, list[Outcome]]) -> None:
    def precision_and_recall(found: list[Outcome], floor: float) -> str:
        kept = [outcome for outcome in found if getattr(outcome, field) >= floor]
        right = sum(outcome.right for outcome in kept)
        return f"{percent(right, len(kept))} / {percent(right, sum(outcome.answerable for outcome in found))}"

    rows = ([f"{floor:.2f}", *(precision_and_recall(found, floor) for found in results.values())] for floor in floors)
    print_table([f"Least {field}", *results], rows)


def phrasevec(*arguments: object) -> list[Record]:
    done = subprocess.run([*PHRASEVEC, *map(str, arguments)], env=environment(), capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    return list(csv.DictReader(io.StringIO(done.stdout)))


def read(path: Path, column: str | None = None) -> list[Record]:
    table = open_table(path, Dialect(), column)
    return [dict(zip(table.columns, row.cells, strict=True)) for row in table.rows]


def write(path: Path, rows: Iterable[Labelled]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("row", *Labelled._fields), *((i, *row) for i, row in enumerate(rows))])
    return path


def percent(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


if __name__ == "__main__":
    typer.run(main)
